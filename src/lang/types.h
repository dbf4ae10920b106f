/* The types of the language, and constant values of them. */
#ifndef BTQC_LANG_TYPES_H
#define BTQC_LANG_TYPES_H

#include "base/source.h"

typedef struct Agent Agent;
typedef struct Type Type;
typedef struct Value Value;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_ENUM,
    TYPE_STRUCT,
    TYPE_ARRAY,
    TYPE_AGENT,
    TYPE_CELL,
    TYPE_GRID
} TypeKind;

typedef struct {
    const char *name;
    const char *doc; /* here and everywhere: the `///` lines joined by '\n', or null */
    Span span;
    const char *const *members;
    int32_t member_count;
} Enumeration;

typedef struct {
    const char *name;
    const char *doc;
    const Type *type;
    size_t first_number; /* how many numbers the members before it hold */
} Member;

typedef struct {
    const char *name;
    const char *doc;
    Span span;
    const Member *members;
    int32_t member_count;
} Structure;

/* A model holds each type once, so equal types are equal pointers. */
struct Type {
    TypeKind kind;
    bool is_ranged;    /* an int written as LO..HI */
    int32_t low, high; /* the bounds of any bool, enum or int, ranged or not */
    const Enumeration *enumeration;
    const Structure *structure;
    const Type *element;
    int32_t length;
    const Agent *agent;
    size_t bytes;    /* about what a value takes in C; never past the limit on world state */
    bool holds_grid; /* is a grid, or has one inside */
    size_t numbers;  /* in a value that is laid out flat */
    int32_t nesting; /* of arrays and structs */
};

extern const Type void_type, bool_type, int_type, float_type, cell_type, grid_type;

/* Of `nobody` until its place makes it some agent's handle. */
extern const Type nobody_type;

enum { NOBODY = -1 };

struct Value {
    union {
        int32_t integer; /* also a bool, an enum's member, and an instance's index or NOBODY */
        float real;
        const Value *items; /* an array's elements, a struct's members, or a cell's x and y */
    };
};

/* Of a built-in type: "bool". */
const char *builtin_type_name(TypeKind kind);

/* As a user would write it: "0..100", "[4]Pickup". */
char *type_name(Arena *arena, const Type *type);

/* What a variable starts as when it is given no value; for types that are one number. */
int32_t type_default_integer(const Type *type);

static inline bool type_is_number(const Type *type)
{
    return type->kind == TYPE_INT || type->kind == TYPE_FLOAT;
}

/* Whether a Value of it has `items`. */
static inline bool type_has_items(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT || type->kind == TYPE_CELL;
}

/* The innermost element of an array; any other type itself. */
const Type *type_innermost(const Type *type);

#endif
