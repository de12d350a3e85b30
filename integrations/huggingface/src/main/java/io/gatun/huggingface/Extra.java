package io.gatun.huggingface;

/** What a tensor beside {@code pixel_values} holds. {@link Extras} makes each. */
enum Extra {
    /** [N, H, W]: 1 on a picture, and 0 on its padding. */
    PIXEL_MASK("do_pad"),
    /** [1, frames, H, W] of ones. */
    FRAME_MASK("do_pad"),
    /** [N, budget]: 1 for each patch. */
    PATCH_MASK,
    /** [1, N, budget]: 1 for each tile. */
    TILE_MASK,
    /** [N, 2]. */
    ORIGINAL_SIZES,
    RESIZED_SIZES,
    PATCH_GRIDS,
    /** [N, 3]: 1, and the patches down and across. */
    VIDEO_GRIDS,
    /** [N, budget, 2]: each patch's column and row, or -1. */
    PATCH_POSITIONS,
    /** [N]. */
    ONES,
    MERGE_SIZES,
    FRAME_COUNTS,
    CROP_COUNTS,
    TOKEN_COUNTS,
    /** [1, N]. */
    TILE_COUNTS,
    GRID_NUMBERS,
    GRID_ROWS("return_row_col_info"),
    GRID_COLUMNS("return_row_col_info");

    private final String condition;

    Extra() {
        this("");
    }

    Extra(String condition) {
        this.condition = condition;
    }

    boolean isGiven(Settings settings) {
        return condition.isEmpty() || settings.flag(condition);
    }
}
