/* Little-endian numbers in a buffer. A writer with no buffer only measures, and a reader that runs
 * out gives zeros and remembers it, so neither needs a check at each call. */
#ifndef BTQ_BYTES_H
#define BTQ_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    unsigned char *bytes;
    size_t length;
} BtqByteWriter;

typedef struct {
    const unsigned char *next;
    size_t remaining;
    bool has_failed;
} BtqByteReader;

static inline void btq_put_bytes(BtqByteWriter *writer, const void *bytes, size_t length)
{
    if (writer->bytes != NULL && length > 0)
        memcpy(writer->bytes + writer->length, bytes, length);
    writer->length += length;
}

static inline void btq_put_number(BtqByteWriter *writer, uint64_t number, size_t length)
{
    for (size_t index = 0; writer->bytes != NULL && index < length; index++)
        writer->bytes[writer->length + index] = (unsigned char)(number >> (8 * index));
    writer->length += length;
}

static inline void btq_put_float(BtqByteWriter *writer, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    btq_put_number(writer, bits, sizeof bits);
}

static inline const unsigned char *btq_take_bytes(BtqByteReader *reader, uint64_t length)
{
    if (reader->has_failed || length > reader->remaining) {
        reader->has_failed = true;
        return NULL;
    }
    reader->remaining -= length;
    reader->next += length;
    return reader->next - length;
}

static inline uint64_t btq_take_number(BtqByteReader *reader, size_t length)
{
    const unsigned char *bytes = btq_take_bytes(reader, length);
    uint64_t number = 0;
    for (size_t index = 0; bytes != NULL && index < length; index++)
        number |= (uint64_t)bytes[index] << (8 * index);
    return number;
}

static inline float btq_take_float(BtqByteReader *reader)
{
    uint32_t bits = (uint32_t)btq_take_number(reader, sizeof bits);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
