#include "btq_qtable.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "btq_bytes.h"

#define MAGIC "BTQTABLE"
enum { MAGIC_BYTES = 8, FORMAT_VERSION = 1, CHECKSUM_BYTES = 8, SMALLEST_TABLE_BYTES = 32 };
enum { VALUE_LIMIT = 1 << 28, ACTION_COUNT_LIMIT = 256 };

void btq_table_file_free(BtqTableFile *file)
{
    if (file == NULL)
        return;
    for (uint32_t index = 0; file->tables != NULL && index < file->table_count; index++) {
        free(file->tables[index].agent);
        free(file->tables[index].states);
        free(file->tables[index].values);
        free(file->tables[index].visits);
    }
    free(file->tables);
    free(file->interface_source);
    free(file->resume_bytes);
    free(file);
}

bool btq_stored_table_reserve(BtqStoredTable *table, uint32_t row_count)
{
    size_t value_count = (size_t)row_count * (size_t)table->action_count;
    table->row_count = 0;
    table->states = calloc((size_t)row_count + 1, sizeof *table->states);
    table->values = calloc(value_count + 1, sizeof *table->values);
    table->visits = calloc(value_count + 1, sizeof *table->visits);
    return table->states && table->values && table->visits;
}

char *btq_copy_text(const void *bytes, size_t length)
{
    char *text = calloc(length + 1, 1);
    return text == NULL || length == 0 ? text : memcpy(text, bytes, length);
}

bool btq_values_tie(float first, float second)
{
    float size = fabsf(first) > fabsf(second) ? fabsf(first) : fabsf(second);
    return fabsf(first - second) <= 16 * FLT_EPSILON * size;
}

int32_t btq_best_action(const float *values, const uint32_t *visits, int32_t action_count)
{
    int32_t best = -1;
    for (int32_t action = 0; action < action_count; action++) {
        if (visits[action] > 0 && (best < 0 || values[action] > values[best]))
            best = action;
    }
    for (int32_t action = 0; action < best; action++) {
        if (visits[action] > 0 && btq_values_tie(values[action], values[best]))
            return action;
    }
    return best;
}

/* 64-bit FNV-1a. */
static uint64_t checksum(const unsigned char *bytes, size_t length)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t index = 0; index < length; index++)
        hash = (hash ^ bytes[index]) * UINT64_C(0x100000001B3);
    return hash;
}

static void put_counted(BtqByteWriter *writer, const void *bytes, size_t length)
{
    btq_put_number(writer, length, 8);
    btq_put_bytes(writer, bytes, length);
}

static void put_table(BtqByteWriter *writer, const BtqStoredTable *table)
{
    put_counted(writer, table->agent, strlen(table->agent));
    btq_put_number(writer, (uint32_t)table->instance, 4);
    btq_put_number(writer, table->interface_hash, 8);
    btq_put_number(writer, table->state_count, 4);
    btq_put_number(writer, (uint32_t)table->action_count, 4);
    btq_put_number(writer, table->row_count, 4);
    for (size_t row = 0, value = 0; row < table->row_count; row++) {
        btq_put_number(writer, table->states[row], 4);
        for (int32_t action = 0; action < table->action_count; action++, value++) {
            btq_put_float(writer, table->values[value]);
            btq_put_number(writer, table->visits[value], 4);
        }
    }
}

static void put_file(BtqByteWriter *writer, const BtqTableFile *file)
{
    btq_put_bytes(writer, MAGIC, MAGIC_BYTES);
    btq_put_number(writer, FORMAT_VERSION, 4);
    put_counted(writer, file->interface_source, strlen(file->interface_source));
    btq_put_number(writer, file->seed, 8);
    btq_put_number(writer, file->steps, 8);
    btq_put_number(writer, file->episodes, 8);
    btq_put_number(writer, file->table_count, 4);
    for (uint32_t index = 0; index < file->table_count; index++)
        put_table(writer, &file->tables[index]);
    put_counted(writer, file->resume_bytes, file->resume_length);
}

unsigned char *btq_table_file_encode(const BtqTableFile *file, size_t *length)
{
    BtqByteWriter measure = {NULL, 0};
    put_file(&measure, file);
    BtqByteWriter writer = {malloc(measure.length + CHECKSUM_BYTES), 0};
    if (writer.bytes == NULL)
        return NULL;
    put_file(&writer, file);
    btq_put_number(&writer, checksum(writer.bytes, writer.length), CHECKSUM_BYTES);
    *length = writer.length;
    return writer.bytes;
}

static char *take_counted(BtqByteReader *reader, size_t *length)
{
    *length = btq_take_number(reader, 8);
    const unsigned char *bytes = btq_take_bytes(reader, *length);
    return bytes == NULL ? NULL : btq_copy_text(bytes, *length);
}

static bool take_rows(BtqByteReader *reader, BtqStoredTable *table, uint32_t row_count)
{
    for (size_t row = 0, value = 0; row < row_count; row++) {
        table->states[row] = (uint32_t)btq_take_number(reader, 4);
        if (table->states[row] >= table->state_count ||
            (row > 0 && table->states[row] <= table->states[row - 1]))
            return false;
        for (int32_t action = 0; action < table->action_count; action++, value++) {
            table->values[value] = btq_take_float(reader);
            table->visits[value] = (uint32_t)btq_take_number(reader, 4);
            if (!isfinite(table->values[value]))
                return false;
        }
    }
    table->row_count = row_count;
    return true;
}

static bool take_table(BtqByteReader *reader, BtqStoredTable *table)
{
    size_t length = 0;
    table->agent = take_counted(reader, &length);
    table->instance = (int32_t)btq_take_number(reader, 4);
    table->interface_hash = btq_take_number(reader, 8);
    table->state_count = (uint32_t)btq_take_number(reader, 4);
    uint64_t action_count = btq_take_number(reader, 4);
    uint64_t row_count = btq_take_number(reader, 4);
    if (table->agent == NULL || table->instance < -1 || action_count == 0 ||
        action_count > ACTION_COUNT_LIMIT || table->state_count * action_count > VALUE_LIMIT ||
        row_count * (4 + 8 * action_count) > reader->remaining)
        return false;
    table->action_count = (int32_t)action_count;
    return btq_stored_table_reserve(table, (uint32_t)row_count) &&
           take_rows(reader, table, (uint32_t)row_count);
}

static bool take_file(BtqByteReader *reader, BtqTableFile *file)
{
    size_t length = 0;
    file->interface_source = take_counted(reader, &length);
    file->seed = btq_take_number(reader, 8);
    file->steps = btq_take_number(reader, 8);
    file->episodes = btq_take_number(reader, 8);
    file->table_count = (uint32_t)btq_take_number(reader, 4);
    if (file->interface_source == NULL ||
        file->table_count > reader->remaining / SMALLEST_TABLE_BYTES)
        return false;
    file->tables = calloc((size_t)file->table_count + 1, sizeof *file->tables);
    for (uint32_t index = 0; index < file->table_count; index++) {
        if (file->tables == NULL || !take_table(reader, &file->tables[index]))
            return false;
    }
    file->resume_bytes = (unsigned char *)take_counted(reader, &file->resume_length);
    return file->resume_bytes != NULL && reader->remaining == CHECKSUM_BYTES;
}

static const char *check_envelope(BtqByteReader *reader, const unsigned char *bytes, size_t length)
{
    const unsigned char *magic = btq_take_bytes(reader, MAGIC_BYTES);
    if (magic == NULL || memcmp(magic, MAGIC, MAGIC_BYTES) != 0)
        return "is not a Q-table";
    if (btq_take_number(reader, 4) > FORMAT_VERSION)
        return "was written by a newer btqc";
    BtqByteReader tail = {bytes + length - CHECKSUM_BYTES, CHECKSUM_BYTES, false};
    if (btq_take_number(&tail, CHECKSUM_BYTES) != checksum(bytes, length - CHECKSUM_BYTES))
        return "is cut short or corrupt: its checksum does not match";
    return NULL;
}

BtqTableFile *btq_table_file_decode(const unsigned char *bytes, size_t length, const char **problem)
{
    BtqByteReader reader = {bytes, length, false};
    *problem = check_envelope(&reader, bytes, length);
    if (*problem != NULL)
        return NULL;
    BtqTableFile *file = calloc(1, sizeof *file);
    if (file != NULL && take_file(&reader, file))
        return file;
    btq_table_file_free(file);
    *problem = "is corrupt, or too large for the memory that is free";
    return NULL;
}
