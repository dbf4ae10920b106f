/* Files of this folder that are built into btqc, to be copied into the code that it writes. */
#ifndef BTQC_EMIT_PIECES_H
#define BTQC_EMIT_PIECES_H

#include "base/embedded.h"

/* In the order of local.am. */
enum { PIECE_FLOAT_MATH, PIECE_GDSCRIPT_HELPERS, PIECE_WASM_LOADER };

extern const EmbeddedFile embedded_pieces[];

#endif
