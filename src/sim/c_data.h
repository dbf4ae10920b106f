/* Data as C, for the programs that btqc writes around its runtime. */
#ifndef BTQC_SIM_C_DATA_H
#define BTQC_SIM_C_DATA_H

#include "base/error.h"
#include "base/writer.h"
#include "btq_program.h"

/* Each defines a static constant of that name. */
void c_data_choices(Writer *out, const char *name, const uint16_t *choices, size_t count);
void c_data_program(Writer *out, const char *name, const BtqProgram *program);

/* `declaration` gets the text, a line at a time. */
void c_data_text(Writer *out, const char *declaration, const char *text);

bool c_data_write_file(const char *folder, const char *name, const char *text, GError **error);

#endif
