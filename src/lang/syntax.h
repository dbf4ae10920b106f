/* The syntax tree: a file as it was written, parentheses included, with no name
 * resolved. All nodes have one shape. Below, [0], [1] and [2] are a node's parts, and a `?` marks
 * one that may be null. */
#ifndef BTQC_LANG_SYNTAX_H
#define BTQC_LANG_SYNTAX_H

#include "lang/model.h"

enum { OPERATOR_LIMIT = 10000 };

typedef enum {
    /* Expressions. A type is a name, a range or an array type. */
    SYNTAX_INTEGER, /* `name` holds the digits of this and the next, without underscores */
    SYNTAX_FLOAT,
    SYNTAX_STRING, /* `name` holds the text, without quotes or escapes */
    SYNTAX_TRUE,
    SYNTAX_FALSE,
    SYNTAX_SELF,
    SYNTAX_NOBODY,
    SYNTAX_NAME,
    SYNTAX_GROUP,       /* ([0]) */
    SYNTAX_ARRAY,       /* [items] */
    SYNTAX_SET,         /* {items} */
    SYNTAX_MEMBER,      /* [0].name */
    SYNTAX_INDEX,       /* [0][[1]] */
    SYNTAX_CALL,        /* [0](items) */
    SYNTAX_UNARY,       /* operation [0] */
    SYNTAX_BINARY,      /* [0] operation [1]: arithmetic, `and`, `or` */
    SYNTAX_COMPARISON,  /* [0] operation [1] */
    SYNTAX_IN,          /* [0] in [1] */
    SYNTAX_NOT_IN,      /* [0] not in [1] */
    SYNTAX_RANGE,       /* [0]..[1] */
    SYNTAX_RANGE_BELOW, /* [0]..<[1] */
    SYNTAX_CONDITIONAL, /* [0] ? [1] : [2] */
    SYNTAX_ARRAY_TYPE,  /* [[0]][1] */

    /* Statements. */
    SYNTAX_BLOCK,    /* { items } */
    SYNTAX_LET,      /* let name: [0]? = [1]? */
    SYNTAX_VAR,      /* var name: [0]? = [1]? */
    SYNTAX_ASSIGN,   /* [0] = [1] */
    SYNTAX_UPDATE,   /* [0] operation= [1] */
    SYNTAX_EVALUATE, /* [0]; */
    SYNTAX_IF,       /* items are branches */
    SYNTAX_CHOOSE,   /* items are branches */
    SYNTAX_BRANCH,   /* the test or weight [0]?, and the block or tree node [1] */
    SYNTAX_WHILE,    /* while [0] [1] */
    SYNTAX_FOR,      /* for name in [0] [1] */
    SYNTAX_BREAK,
    SYNTAX_CONTINUE,
    SYNTAX_RETURN, /* return [0]? */
    SYNTAX_END,
    SYNTAX_REWARD,      /* reward [0] to [1]? */
    SYNTAX_REWARD_TEAM, /* reward [0] to team [1] */

    /* Declarations. */
    SYNTAX_PARAM, /* this and the next two are laid out like SYNTAX_LET */
    SYNTAX_CONST,
    SYNTAX_STATE,
    SYNTAX_ENUM,     /* enum name { items } */
    SYNTAX_STRUCT,   /* struct name { items } */
    SYNTAX_FUNCTION, /* fn name(items) -> [0]? [1] */
    SYNTAX_EXTERN,   /* extern fn name(items) -> [0]? */
    SYNTAX_START,    /* start [0] */
    SYNTAX_TICK,     /* tick [0] */
    SYNTAX_AGENT,    /* agent name[[0]?] { items } */
    SYNTAX_EPISODE,  /* episode { items } */
    SYNTAX_TRAIN,    /* train name? { items } */
    SYNTAX_OBSERVE,  /* observe name: [0]? = [1]? buckets [2]? */
    SYNTAX_ACTION,   /* action name items [0]? */
    SYNTAX_ROW,      /* reward [0] items */
    SYNTAX_NEVER,    /* this and the next five hold the expression [0] */
    SYNTAX_TEAM,
    SYNTAX_ACTIVE,
    SYNTAX_DONE,
    SYNTAX_SCORE,
    SYNTAX_GOAL,
    SYNTAX_TREE, /* tree name[[0]?] { items } */

    /* Pieces of declarations. */
    SYNTAX_FIELD,         /* name: [0], in a struct or a parameter list */
    SYNTAX_SETTING,       /* name = [0], in a block of settings or in `near` */
    SYNTAX_TEAM_SETTING,  /* team [0] = name */
    SYNTAX_NAMED_BUCKETS, /* { items } */
    SYNTAX_BUCKET,        /* name operation [0]? */
    SYNTAX_EVEN_BUCKETS,  /* [0] in [1] */
    SYNTAX_AUTO_BUCKETS,
    SYNTAX_REQUIRES, /* requires [0] */
    SYNTAX_COST,     /* cost [0] */
    SYNTAX_COMMITS,
    SYNTAX_FOR_ACTIONS, /* for items */
    SYNTAX_ON,          /* on name */
    SYNTAX_WHEN,        /* when [0] */
    /* A tree node of kind `node`, with its N or condition [0]?, and its children as items: those of
     * `random` and `nearest` are branches. `name` is its label. Any leaf is a NODE_ACTION. */
    SYNTAX_NODE,
    SYNTAX_NEAR /* near(items) */
} SyntaxKind;

typedef struct {
    const char *text;
    Span span;
} Word;

typedef struct Syntax Syntax;

typedef struct {
    Syntax *first;
    Syntax *last;
} SyntaxList;

struct Syntax {
    SyntaxKind kind;
    union {
        Operation operation;
        NodeKind node;
    };
    uint16_t nesting;
    uint16_t operator_count;
    uint32_t item_count;
    Span span;
    Word name;
    const char *doc;
    const Syntax *parts[3];
    const Syntax *items;
    const Syntax *next; /* in its parent's items */
};

typedef struct {
    const Syntax *declarations;
} SyntaxFile;

/* Parses the source of `diagnostics`. Nodes go in `arena`, and the text that they hold in
 * `text_arena`, which may outlive it. Gives null if the file has an error that leaves its meaning
 * in doubt; after a mere slip such as `&&` it gives the tree that was meant. If `pieces` is not
 * null, the Span of every token and comment is appended to it. */
const SyntaxFile *syntax_parse(Arena *arena, Arena *text_arena, Diagnostics *diagnostics,
                               GArray *pieces);

static inline const Syntax *syntax_ungroup(const Syntax *syntax)
{
    while (syntax->kind == SYNTAX_GROUP)
        syntax = syntax->parts[0];
    return syntax;
}

static inline bool syntax_is_range(const Syntax *syntax)
{
    return syntax->kind == SYNTAX_RANGE || syntax->kind == SYNTAX_RANGE_BELOW;
}

#endif
