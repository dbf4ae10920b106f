#include "btq_course.h"

#include <stdlib.h>

#include "btq_bytes.h"

enum { NESTED_FILE_COUNT = 3 };

typedef struct {
    unsigned char *bytes;
    size_t length;
} Encoded;

void btq_course_close(BtqCourse *course)
{
    btq_table_file_free(course->kept);
    btq_table_file_free(course->champion);
    course->kept = NULL;
    course->champion = NULL;
}

static void put_course(BtqByteWriter *writer, const BtqCourse *course, const Encoded *nested)
{
    uint64_t high_score = 0;
    memcpy(&high_score, &course->high_score, sizeof high_score);
    btq_put_number(writer, course->done.turns, 8);
    btq_put_float(writer, course->reward_scale);
    btq_put_number(writer, high_score, 8);
    btq_put_number(writer, course->attempt, 4);
    btq_put_float(writer, course->first_value);
    btq_put_number(writer, course->attempt_start, 8);
    btq_put_number(writer, course->next_checkpoint, 8);
    btq_put_number(writer, course->last_gain, 8);
    btq_put_number(writer, course->met_values, 8);
    btq_put_number(writer, course->contest_episodes, 8);
    for (int index = 0; index < NESTED_FILE_COUNT; index++) {
        btq_put_number(writer, nested[index].length, 8);
        btq_put_bytes(writer, nested[index].bytes, nested[index].length);
    }
}

bool btq_course_save(const BtqCourse *course, const BtqTableFile *working, BtqTableFile *file)
{
    const BtqTableFile *files[NESTED_FILE_COUNT] = {working, course->kept, course->champion};
    Encoded nested[NESTED_FILE_COUNT] = {{NULL, 0}};
    bool is_whole = true;
    for (int index = 0; index < NESTED_FILE_COUNT; index++) {
        if (files[index] != NULL) {
            nested[index].bytes = btq_table_file_encode(files[index], &nested[index].length);
            is_whole &= nested[index].bytes != NULL;
        }
    }
    BtqByteWriter measure = {NULL, 0};
    put_course(&measure, course, nested);
    BtqByteWriter writer = {malloc(measure.length), 0};
    put_course(&writer, course, nested);
    for (int index = 0; index < NESTED_FILE_COUNT; index++)
        free(nested[index].bytes);
    file->steps = course->done.steps;
    file->episodes = course->done.episodes;
    file->resume_bytes = writer.bytes;
    file->resume_length = writer.length;
    return is_whole && writer.bytes != NULL;
}

static BtqTableFile *take_nested(BtqByteReader *reader)
{
    uint64_t length = btq_take_number(reader, 8);
    const unsigned char *bytes = btq_take_bytes(reader, length);
    if (bytes == NULL || length == 0)
        return NULL;
    const char *problem = NULL;
    BtqTableFile *file = btq_table_file_decode(bytes, length, &problem);
    reader->has_failed |= file == NULL;
    return file;
}

bool btq_course_load(BtqCourse *course, BtqTableFile **working, const BtqTableFile *file)
{
    course->done.steps = file->steps;
    course->done.episodes = file->episodes;
    if (file->resume_length == 0)
        return true;
    BtqByteReader reader = {file->resume_bytes, file->resume_length, false};
    course->done.turns = btq_take_number(&reader, 8);
    course->reward_scale = btq_take_float(&reader);
    uint64_t high_score = btq_take_number(&reader, 8);
    memcpy(&course->high_score, &high_score, sizeof high_score);
    course->attempt = (uint32_t)btq_take_number(&reader, 4);
    course->first_value = btq_take_float(&reader);
    course->attempt_start = btq_take_number(&reader, 8);
    course->next_checkpoint = btq_take_number(&reader, 8);
    course->last_gain = btq_take_number(&reader, 8);
    course->met_values = btq_take_number(&reader, 8);
    course->contest_episodes = btq_take_number(&reader, 8);
    *working = take_nested(&reader);
    course->kept = take_nested(&reader);
    course->champion = take_nested(&reader);
    return !reader.has_failed && course->attempt_start <= course->done.turns;
}
