/* The game of examples/ctf.btq, written by hand and tuned: a table of steps for each base and
 * pickup, filled as it is needed, and a cache of sight lines. It shares no code with btqc, so it is
 * both the baseline for speed and a second opinion on the rules. Team 1 plays `static`.
 *
 * Usage: plain-ctf static|fighter|brawler|runner GAMES. Prints keys of `btqc eval --json`. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIZE = 100, RANGE = SIZE / 2, TICKS = 10000, TO_WIN = 100, CLEARING = 8 };
/* A cell is a number: the row times ROW plus the column, inside a blocked border. */
enum { ROW = 128, AREA = ROW * (SIZE + 2) };
/* Places are the two bases, four health packs and four power-ups. */
enum { HEALTH_PACKS = 2, POWERUPS = 6, PLACES = 10, NOWHERE = -1 };
enum { SIGHT_BITS = 14, FAR = 1 << 30, WALL = 0xFFFF };

typedef enum { STATIC, FIGHTER, BRAWLER, RUNNER } Policy;

typedef struct {
    int at, health, ammo, bonus, back_at, heading_for;
    bool has_flag;
} Player;

typedef struct {
    int at, back_at;
    bool has_field;
    uint16_t lengths[AREA]; /* plus one; else WALL, or 0 where there is no path */
    uint16_t steps[AREA];   /* 0 until asked for */
} Place;

typedef struct {
    uint64_t random;
    int now, points[2];
    Player players[4];
    uint16_t blocked[AREA]; /* WALL or 0 */
    uint32_t sights[1 << SIGHT_BITS];
    Place places[PLACES];
} Game;

static const int moves[8] = {1, ROW, -1, -ROW, ROW + 1, ROW - 1, -ROW - 1, -ROW + 1};

static inline int below(Game *game, int count)
{
    game->random ^= game->random << 13;
    game->random ^= game->random >> 7;
    game->random ^= game->random << 17;
    return (int)((game->random >> 32) * (uint64_t)count >> 32);
}

static inline int cell_at(int x, int y)
{
    return (y + 1) * ROW + x + 1;
}

static inline int square_distance(unsigned a, unsigned b)
{
    int across = (int)(a % ROW) - (int)(b % ROW);
    int down = (int)(a / ROW) - (int)(b / ROW);
    return across * across + down * down;
}

static void flood(const Game *game, Place *place)
{
    uint16_t queue[AREA];
    memcpy(place->lengths, game->blocked, sizeof place->lengths);
    memset(place->steps, 0, sizeof place->steps);
    int tail = 0;
    queue[tail++] = place->at;
    place->lengths[place->at] = 1;
    place->steps[place->at] = place->at;
    for (int head = 0; head < tail; head++) {
        int at = queue[head];
        int length = place->lengths[at] + 1;
#pragma GCC unroll 8
        for (int way = 0; way < 8; way++) {
            int next = at + moves[way];
            if (!place->lengths[next]) {
                place->lengths[next] = length;
                queue[tail++] = next;
            }
        }
    }
    place->has_field = true;
}

static inline int step_toward(const Game *game, int from, Place *place)
{
    if (!place->has_field)
        flood(game, place);
    if (place->steps[from])
        return place->steps[from];
    int least = FAR;
    for (int way = 0; way < 8; way++) {
        int next = from + moves[way];
        if (place->lengths[next] == place->lengths[from] - 1 &&
            square_distance(next, place->at) < least) {
            least = square_distance(next, place->at);
            place->steps[from] = next;
        }
    }
    return place->steps[from];
}

static bool trace(const Game *game, int at, int end)
{
    int sideways = end % ROW > at % ROW ? 1 : -1;
    int across = abs(end % ROW - at % ROW);
    int down = end / ROW - at / ROW;
    for (int error = across - down; at != end && !game->blocked[at];) {
        int twice = 2 * error;
        if (twice >= -down) {
            error -= down;
            at += sideways;
        }
        if (twice <= across) {
            error += across;
            at += ROW;
        }
    }
    return at == end;
}

static inline bool sees(Game *game, int a, int b)
{
    int first = a < b ? a : b;
    int last = a < b ? b : a;
    uint32_t key = (uint32_t)first << 14 | (uint32_t)last;
    uint32_t *slot = &game->sights[key * 2654435761U >> (32 - SIGHT_BITS)];
    if (*slot >> 1 != key)
        *slot = key << 1 | trace(game, first, last);
    return *slot & 1;
}

static void draw_map(Game *game)
{
    memset(game->blocked, 0xFF, sizeof game->blocked);
    for (int y = 0; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++) {
            bool is_cleared =
                (x < CLEARING && y < CLEARING) || (x >= SIZE - CLEARING && y >= SIZE - CLEARING);
            game->blocked[cell_at(x, y)] = below(game, 10) == 0 && !is_cleared ? WALL : 0;
        }
    }
    flood(game, &game->places[0]);
}

static void start(Game *game)
{
    Place *places = game->places;
    places[0].at = cell_at(1, 1);
    places[1].at = cell_at(SIZE - 2, SIZE - 2);
    places[1].has_field = false;
    do
        draw_map(game);
    while (!places[0].lengths[places[1].at]);
    for (int placed = HEALTH_PACKS; placed < PLACES;) {
        int x = below(game, SIZE);
        places[placed].at = cell_at(x, below(game, SIZE));
        places[placed].back_at = 0;
        places[placed].has_field = false;
        bool is_fit = places[0].lengths[places[placed].at] && !game->blocked[places[placed].at];
        for (int earlier = 0; earlier < placed; earlier++)
            is_fit &= places[earlier].at != places[placed].at;
        placed += is_fit;
    }
    for (int index = 0; index < 4; index++)
        game->players[index] = (Player){places[index / 2].at, 100, 6, 0, 0, NOWHERE, false};
    memset(game->sights, 0, sizeof game->sights);
    game->points[0] = game->points[1] = 0;
}

static inline void move_toward(Game *game, int index, int place)
{
    Player *player = &game->players[index];
    player->at = step_toward(game, player->at, &game->places[place]);
    player->heading_for = NOWHERE;
    if (player->at == game->places[index / 2].at) {
        player->health = 100;
        player->ammo = 6;
        game->points[index / 2] += player->has_flag;
        player->has_flag = false;
    } else if (player->at == game->places[1 - index / 2].at) {
        player->has_flag = !game->players[index ^ 1].has_flag;
    }
}

static bool seek(Game *game, int index, int kind)
{
    Player *player = &game->players[index];
    if (player->heading_for >= kind && player->heading_for < kind + 4 &&
        game->places[player->heading_for].back_at > game->now)
        return false;
    int best = NOWHERE;
    int least = FAR;
    for (int place = kind; place < kind + 4; place++) {
        int square = square_distance(player->at, game->places[place].at);
        if (game->places[place].back_at <= game->now && square < least) {
            best = place;
            least = square;
        }
    }
    if (best == NOWHERE)
        return false;
    move_toward(game, index, best);
    if (player->at != game->places[best].at) {
        player->heading_for = best;
        return true;
    }
    game->places[best].back_at = game->now + 100;
    if (kind == HEALTH_PACKS) {
        player->health = 100;
    } else {
        player->ammo = 6;
        player->bonus = 2;
    }
    return true;
}

static void fire(Game *game, Player *player, Player *target, int square)
{
    int damage = 4 * square >= RANGE * RANGE    ? 1 + below(game, 5)
                 : 16 * square >= RANGE * RANGE ? 6 + below(game, 7)
                                                : 13 + below(game, 6);
    player->ammo--;
    player->heading_for = NOWHERE;
    target->health -= damage + player->bonus;
    if (target->health <= 0) {
        target->has_flag = false;
        target->heading_for = NOWHERE;
        target->back_at = game->now + 7;
    }
}

static inline void take_turn(Game *game, int index, Policy policy)
{
    Player *player = &game->players[index];
    Player *target = NULL;
    int least = RANGE * RANGE + 1;
    for (int number = 0; number < 2 && policy != RUNNER; number++) {
        Player *other = &game->players[(~index & 2) + number];
        int square = square_distance(player->at, other->at);
        if (square < least && other->health > 0 && sees(game, player->at, other->at)) {
            target = other;
            least = square;
        }
    }
    if (target && player->ammo > 0 && (policy != BRAWLER || least < 0.33 * 0.33 * RANGE * RANGE)) {
        fire(game, player, target, least);
        return;
    }
    if (policy == STATIC && !target && game->players[index ^ 1].has_flag &&
        ((player->health <= 66 && seek(game, index, HEALTH_PACKS)) ||
         (player->ammo < 2 && seek(game, index, POWERUPS))))
        return;
    move_toward(game, index, player->has_flag ? index / 2 : 1 - index / 2);
}

static void play(Game *game, Policy policy)
{
    /* Every order of four, two bits to a player. */
    static const uint8_t orders[24] = {27,  30,  39,  45,  54,  57,  75,  78,  99,  108, 114, 120,
                                       135, 141, 147, 156, 177, 180, 198, 201, 210, 216, 225, 228};
    start(game);
    for (game->now = 0; game->now < TICKS; game->now++) {
        int order = orders[below(game, 24)];
        for (int turn = 0; turn < 4; turn++, order >>= 2) {
            int index = order & 3;
            if (game->players[index].health > 0)
                take_turn(game, index, index < 2 ? policy : STATIC);
            if (game->points[index / 2] >= TO_WIN)
                return;
        }
        for (int index = 0; index < 4; index++) {
            Player *player = &game->players[index];
            if (player->health <= 0 && game->now + 1 >= player->back_at) {
                player->at = game->places[index / 2].at;
                player->health = 100;
                player->ammo = 6;
            }
        }
    }
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"static", "fighter", "brawler", "runner"};
    static Game game = {.random = UINT64_C(88172645463325252)};
    if (argc != 3)
        return 2;
    Policy policy = STATIC;
    while (policy < RUNNER && strcmp(argv[1], names[policy]) != 0)
        policy++;
    long games = strtol(argv[2], NULL, 10);
    long wins = 0;
    long ties = 0;
    double scores[2] = {0, 0};
    clock_t start_time = clock();
    for (long played = 0; played < games; played++) {
        play(&game, policy);
        wins += game.points[0] > game.points[1];
        ties += game.points[0] == game.points[1];
        scores[0] += game.points[0];
        scores[1] += game.points[1];
    }
    printf("{\"episodes\": %ld, \"wins\": %ld, \"ties\": %ld, \"mean_score\": %.2f, "
           "\"mean_rival_score\": %.2f, \"seconds\": %f}\n",
           games, wins, ties, scores[0] / (double)games, scores[1] / (double)games,
           (double)(clock() - start_time) / CLOCKS_PER_SEC);
    return 0;
}
