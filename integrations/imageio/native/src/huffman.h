/* Reading Huffman codes is three quarters of the work of a cropped JPEG photo. For the usual file, which has one
 * sequential scan, this takes over that stage from libjpeg and gives it the same coefficients. */
#ifndef GATUN_HUFFMAN_H
#define GATUN_HUFFMAN_H

#include <stdio.h>

/* After stdio.h, which it needs. */
#include <jpeglib.h>

/* Called after jpeg_start_decompress, with the whole stream in memory. It leaves other kinds of file alone, and uses
 * client_data. Missing or invalid data is an error, under the code of libjpeg's warning for it. */
void take_over_huffman(j_decompress_ptr jpeg);

#endif
