/* Q-learners for Taxi and CartPole as a C programmer would write them: the game inline, a static
 * table, a fast generator, epsilon-greedy choice, and no run-time checks. They are
 * the baseline for btqc's generated learners, with the same games, buckets and settings.
 *
 * Usage: plain-learners taxi|cart_pole STEPS. Prints the keys of `btqc train --json`. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ALPHA 0.1F
#define GAMMA 0.99F
#define EPSILON 0.1F

static inline uint32_t next_bits(uint64_t *random)
{
    *random ^= *random << 13;
    *random ^= *random >> 7;
    *random ^= *random << 17;
    return (uint32_t)(*random >> 32);
}

static inline int below(uint64_t *random, int count)
{
    return (int)(next_bits(random) * (uint64_t)count >> 32);
}

static inline float fraction(uint64_t *random)
{
    return (float)(next_bits(random) >> 8) * 0x1p-24F;
}

static inline float best_value(const float *values, int count)
{
    float best = values[0];
    for (int action = 1; action < count; action++)
        best = values[action] > best ? values[action] : best;
    return best;
}

static inline int choose(const float *values, int count, uint64_t *random)
{
    if (fraction(random) < EPSILON)
        return below(random, count);
    int best = 0;
    for (int action = 1; action < count; action++)
        best = values[action] > values[best] ? action : best;
    return best;
}

typedef struct {
    int row, col, passenger, destination;
} Taxi;

enum { SOUTH, NORTH, EAST, WEST, PICKUP, DROPOFF, TAXI_ACTIONS, ABOARD = 4, DELIVERY = 20 };

static inline int taxi_state(const Taxi *taxi)
{
    return ((taxi->row * 5 + taxi->col) * 5 + taxi->passenger) * 4 + taxi->destination;
}

static inline int taxi_step(Taxi *taxi, int action)
{
    static const int stands[5][5] = {{0, -1, -1, -1, 1},
                                     {-1, -1, -1, -1, -1},
                                     {-1, -1, -1, -1, -1},
                                     {-1, -1, -1, -1, -1},
                                     {2, -1, -1, 3, -1}};
    /* Whether the west side of each column is open; the last entry is the east edge. */
    static const int is_open[5][6] = {{0, 1, 0, 1, 1, 0},
                                      {0, 1, 0, 1, 1, 0},
                                      {0, 1, 1, 1, 1, 0},
                                      {0, 0, 1, 0, 1, 0},
                                      {0, 0, 1, 0, 1, 0}};
    int stand = stands[taxi->row][taxi->col];
    switch (action) {
    case SOUTH:
        taxi->row += taxi->row < 4;
        return -1;
    case NORTH:
        taxi->row -= taxi->row > 0;
        return -1;
    case EAST:
        taxi->col += is_open[taxi->row][taxi->col + 1];
        return -1;
    case WEST:
        taxi->col -= is_open[taxi->row][taxi->col];
        return -1;
    case PICKUP:
        if (stand != taxi->passenger)
            return -10;
        taxi->passenger = ABOARD;
        return -1;
    default:
        if (taxi->passenger != ABOARD || stand < 0)
            return -10;
        taxi->passenger = stand;
        return stand == taxi->destination ? DELIVERY : -1;
    }
}

/* Gives the number of episodes. */
static long learn_taxi(long steps, uint64_t random)
{
    static float table[500][TAXI_ACTIONS];
    long episodes = 0;
    for (; steps > 0; episodes++) {
        Taxi taxi;
        taxi.row = below(&random, 5);
        taxi.col = below(&random, 5);
        taxi.passenger = below(&random, 4);
        taxi.destination = (taxi.passenger + 1 + below(&random, 3)) % 4;
        float *values = table[taxi_state(&taxi)];
        bool is_over = false;
        for (int tick = 0; tick < 200 && !is_over && steps > 0; tick++, steps--) {
            int action = choose(values, TAXI_ACTIONS, &random);
            int reward = taxi_step(&taxi, action);
            is_over = reward == DELIVERY;
            float *next = table[taxi_state(&taxi)];
            float future = is_over ? 0 : GAMMA * best_value(next, TAXI_ACTIONS);
            values[action] += ALPHA * ((float)reward + future - values[action]);
            values = next;
        }
    }
    return episodes;
}

typedef struct {
    float position, velocity, angle, spin;
} Cart;

static inline int bucket(float value, float limit, int count)
{
    int number = (int)((value + limit) * ((float)count / (2 * limit)));
    if (number < 0)
        return 0;
    return number < count ? number : count - 1;
}

static inline int cart_state(const Cart *cart)
{
    int motion = bucket(cart->position, 2.4F, 3) * 3 + bucket(cart->velocity, 1.5F, 3);
    return (motion * 8 + bucket(cart->angle, 0.2F, 8)) * 8 + bucket(cart->spin, 1, 8);
}

/* Gives whether the episode is over. */
static inline bool cart_step(Cart *cart, int action)
{
    float force = action ? 10.0F : -10.0F;
    float sine = sinf(cart->angle);
    float cosine = cosf(cart->angle);
    float drive = (force + 0.05F * cart->spin * cart->spin * sine) / 1.1F;
    float inertia = 0.5F * (4.0F / 3 - 0.1F * cosine * cosine / 1.1F);
    float spin_change = (9.8F * sine - cosine * drive) / inertia;
    float acceleration = drive - 0.05F * spin_change * cosine / 1.1F;
    cart->position += 0.02F * cart->velocity;
    cart->velocity += 0.02F * acceleration;
    cart->angle += 0.02F * cart->spin;
    cart->spin += 0.02F * spin_change;
    return fabsf(cart->position) > 2.4F || fabsf(cart->angle) > 0.20943951F;
}

static long learn_cart_pole(long steps, uint64_t random)
{
    static float table[3 * 3 * 8 * 8][2];
    long episodes = 0;
    for (; steps > 0; episodes++) {
        Cart cart;
        cart.position = 0.1F * fraction(&random) - 0.05F;
        cart.velocity = 0.1F * fraction(&random) - 0.05F;
        cart.angle = 0.1F * fraction(&random) - 0.05F;
        cart.spin = 0.1F * fraction(&random) - 0.05F;
        float *values = table[cart_state(&cart)];
        bool is_over = false;
        for (int tick = 0; tick < 500 && !is_over && steps > 0; tick++, steps--) {
            int action = choose(values, 2, &random);
            is_over = cart_step(&cart, action);
            float *next = table[cart_state(&cart)];
            float future = is_over ? 0 : GAMMA * best_value(next, 2);
            values[action] += ALPHA * (1 + future - values[action]);
            values = next;
        }
    }
    return episodes;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    long steps = strtol(argv[2], NULL, 10);
    const uint64_t seed = UINT64_C(88172645463325252);
    clock_t start = clock();
    long episodes =
        strcmp(argv[1], "taxi") == 0 ? learn_taxi(steps, seed) : learn_cart_pole(steps, seed);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("{\"steps\": %ld, \"episodes\": %ld, \"seconds\": %f}\n", steps, episodes, seconds);
    return 0;
}
