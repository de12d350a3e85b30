/* Turns V queries on their side, so that one load gives an element of each. Zeros fill the last step of a row, and the
 * last query stands in for missing ones. */

#include "lib/types.cl"

typedef struct {
    long queries, width, padded_width;
} PanelGeometry;

KERNEL search_panels_cpu(global const f32 *restrict queries, global f32 *restrict panels, PanelGeometry g) {
    long panel = get_group_id(0);
    for (long lane = 0; lane < V; lane++) {
        global const f32 *query = queries + min(panel * V + lane, g.queries - 1) * g.width;
        for (long at = 0; at < g.padded_width; at++) {
            panels[(panel * g.padded_width + at) * V + lane] = at < g.width ? query[at] : 0;
        }
    }
}
