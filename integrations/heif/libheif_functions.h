/* The functions of the system's libheif that Gatun calls. They are typed as pointers, so that the bindings can take them
 * from a library that is found at run time. ./dev bindings has the C compiler check each against libheif's own. */
#include <libheif/heif.h>

#ifdef CHECK_TYPES
#define POINTER(result, name, ...) result (*const checked_##name)(__VA_ARGS__) = heif_##name;
#else
#define POINTER(result, name, ...) typedef result (*libheif_##name)(__VA_ARGS__);
#endif

#define ERROR struct heif_error
#define CONTEXT struct heif_context *
#define HANDLE struct heif_image_handle *
#define IMAGE struct heif_image *

POINTER(ERROR, init, struct heif_init_params *)
POINTER(int, have_decoder_for_format, enum heif_compression_format)
POINTER(CONTEXT, context_alloc, void)
POINTER(void, context_free, CONTEXT)
POINTER(void, context_set_max_decoding_threads, CONTEXT, int)
POINTER(void, context_set_maximum_image_size_limit, CONTEXT, int)
POINTER(ERROR, context_read_from_memory_without_copy, CONTEXT, const void *, size_t, const struct heif_reading_options *)
POINTER(ERROR, context_get_primary_image_handle, CONTEXT, HANDLE *)
POINTER(void, image_handle_release, const HANDLE)
POINTER(int, image_handle_get_width, const HANDLE)
POINTER(int, image_handle_get_height, const HANDLE)
POINTER(int, image_handle_has_alpha_channel, const HANDLE)
POINTER(int, image_handle_is_premultiplied_alpha, const HANDLE)
POINTER(ERROR, decode_image, const HANDLE, IMAGE *, enum heif_colorspace, enum heif_chroma,
        const struct heif_decoding_options *)
POINTER(int, image_get_width, const IMAGE, enum heif_channel)
POINTER(int, image_get_height, const IMAGE, enum heif_channel)
POINTER(const uint8_t *, image_get_plane_readonly, const IMAGE, enum heif_channel, int *)
POINTER(void, image_release, const IMAGE)
