/* Transpositions: steps that a motif's sites take in different orders. */
#ifndef BTQC_MINE_TRANSPOSE_H
#define BTQC_MINE_TRANSPOSE_H

#include "mine/pattern.h"

enum { WORD_LIMIT = 6 };

typedef struct {
    uint8_t letters[WORD_LIMIT];
    int32_t length;
} Word;

/* In columns `first` up to `end`, nearly every site has `mover` before, after or amid `rest`. */
typedef struct {
    int32_t first, end;
    Word mover, rest;
} Transposition;

/* The narrowest that starts at column `first`, if there is one. */
bool transposition_find(const Corpus *corpus, const GArray *sites, int32_t first, int32_t width,
                        Transposition *found);

/* The rows that a site has in those columns and between them; perhaps none. */
Stretch site_rows_in(const Site *site, int32_t first, int32_t end);

#endif
