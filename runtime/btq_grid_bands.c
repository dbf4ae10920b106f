/* A flood for small maps that advances 128 cells with each instruction, several times as fast as
 * one with a queue. The map is cut into eight bands, and a set of cells is an array of bytes with a
 * bit for each band, so a step in any direction is just an offset into the array. The step at which
 * a cell was reached is kept as a Gray code, which changes one bit, and so one set, for each step.
 */
#include "btq_grid_search.h"

#include <string.h>

typedef uint8_t Run __attribute__((vector_size(16)));

enum {
    RUN = sizeof(Run),
    BANDS = 8,
    CODE_BITS = 8,
    STEP_LIMIT = UINT8_MAX - BTQ_ZERO_LENGTH,
    /* Room for a row and a cell before and after a set, where the next band's cells are copied. */
    MARGIN = 272,
    BAND_LIMIT = 256 * 256 / BANDS
};

typedef struct {
    int32_t row, length; /* of a band, in whole runs */
    uint8_t open[BAND_LIMIT];
    uint8_t reached[2][MARGIN + BAND_LIMIT + MARGIN];
    uint8_t codes[CODE_BITS][BAND_LIMIT];
} Bands;

static inline Run load(const uint8_t *bytes)
{
    Run run;
    memcpy(&run, bytes, RUN);
    return run;
}

static inline void store(uint8_t *bytes, Run run)
{
    memcpy(bytes, &run, RUN);
}

bool btq_suits_bands(const BtqGrid *grid)
{
    int32_t longest_straight_path =
        grid->neighbours == 8 ? btq_max_int(grid->width, grid->height) : grid->width + grid->height;
    return longest_straight_path < STEP_LIMIT;
}

/* Past the end of the map all is blocked. */
static inline Run load_cells(const BtqGrid *grid, size_t index)
{
    size_t area = btq_grid_area(grid);
    if (index + RUN <= area)
        return load(&grid->cells[index]);
    uint8_t cells[RUN];
    for (size_t i = 0; i < RUN; i++)
        cells[i] = index + i < area ? grid->cells[index + i] : 1;
    return load(cells);
}

static void lay_out(Bands *bands, const BtqGrid *grid, int32_t target)
{
    bands->row = grid->width + 2;
    int32_t least = btq_max_int(((int32_t)btq_grid_area(grid) + BANDS - 1) / BANDS, bands->row + 1);
    int32_t length = (least + RUN - 1) / RUN * RUN;
    bands->length = length;
    for (int32_t at = 0; at < length; at += RUN) {
        Run blocked = {0};
        for (int32_t band = BANDS - 1; band >= 0; band--)
            blocked += blocked + load_cells(grid, (size_t)band * length + at);
        store(&bands->open[at], ~blocked);
    }
    for (int bit = 0; bit < CODE_BITS; bit++)
        memset(bands->codes[bit], 0, (size_t)length);
    memset(&bands->reached[0][MARGIN], 0, (size_t)length);
    bands->reached[0][MARGIN + target % length] = (uint8_t)(1 << target / length);
}

static inline Run with_sides(const uint8_t *set)
{
    return load(set - 1) | load(set) | load(set + 1);
}

/* False if no new cell was reached. */
static bool take_step(Bands *bands, int32_t step, bool has_diagonals)
{
    const int32_t row = bands->row;
    const int32_t length = bands->length;
    uint8_t *before = &bands->reached[(step - 1) % 2][MARGIN];
    uint8_t *after = &bands->reached[step % 2][MARGIN];
    for (int32_t at = 0; at <= row; at += RUN) {
        store(before - RUN - at, load(before + length - RUN - at) << 1);
        store(before + length + at, load(before + at) >> 1);
    }
    uint8_t *code = bands->codes[__builtin_ctz((unsigned)step)];
    Run changed = {0};
    for (int32_t at = 0; at < length; at += RUN) {
        const uint8_t *here = before + at;
        Run near = has_diagonals ? with_sides(here - row) | with_sides(here + row)
                                 : load(here - row) | load(here + row);
        Run old = load(here);
        Run reached = (near | with_sides(here)) & load(&bands->open[at]);
        changed |= reached ^ old;
        store(after + at, reached);
        store(code + at, load(code + at) ^ ~old);
    }
    uint64_t halves[2];
    memcpy(halves, &changed, RUN);
    return (halves[0] | halves[1]) != 0;
}

static inline void widen(uint32_t *field, Run lengths, size_t count)
{
    uint8_t bytes[RUN];
    store(bytes, lengths);
    for (size_t i = 0; i < count; i++)
        field[i] = bytes[i];
}

/* A cell that was never reached has the code of the last step. */
static void write_field(const Bands *bands, const BtqGrid *grid, uint8_t last_step, uint32_t *field)
{
    size_t area = btq_grid_area(grid);
    for (size_t at = 0; at < (size_t)bands->length; at += RUN) {
        Run bits[CODE_BITS + 1] = {{0}};
        for (int bit = 0; bit < CODE_BITS; bit++)
            bits[bit + 1] = bits[bit] ^ load(&bands->codes[CODE_BITS - 1 - bit][at]);
        uint8_t band_bit = 1;
        for (size_t index = at; index < area; index += (size_t)bands->length, band_bit <<= 1) {
            Run steps = {0};
            for (int bit = 1; bit <= CODE_BITS; bit++)
                steps += steps - (Run)((bits[bit] & band_bit) == band_bit);
            Run is_apart = (Run)(steps == last_step);
            Run lengths = (is_apart & (load_cells(grid, index) ^ BTQ_UNREACHABLE)) |
                          (~is_apart & (steps + BTQ_ZERO_LENGTH));
            if (index + RUN <= area)
                widen(&field[index], lengths, RUN);
            else
                widen(&field[index], lengths, area - index);
        }
    }
}

bool btq_flood_bands(const BtqGrid *grid, BtqCell target, uint32_t *field)
{
    Bands bands;
    lay_out(&bands, grid, btq_grid_index(grid, target));
    for (int32_t step = 1; step <= STEP_LIMIT; step++) {
        if (!take_step(&bands, step, grid->neighbours == 8)) {
            write_field(&bands, grid, (uint8_t)step, field);
            return true;
        }
    }
    return false;
}
