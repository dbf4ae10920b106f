/* The parts of a page as JSON. assets/data.js describes each shape. */
#ifndef BTQC_REPORT_PAGE_PARTS_H
#define BTQC_REPORT_PAGE_PARTS_H

#include "report/page.h"

/* Adds `trees`. */
void page_add_trees(Arena *arena, const Page *page, cJSON *data);

/* Adds `replay`. */
void page_add_replay(Arena *arena, const Page *page, cJSON *data);

#endif
