/* Builds syntax nodes, measuring each as it goes, so that no later stage meets an expression or a
 * block too deep to walk. Trees are measured by the checker, which can follow their subtrees. */
#include "base/numbers.h"
#include "lang/parsing.h"

static bool is_expression(SyntaxKind kind)
{
    return kind <= SYNTAX_ARRAY_TYPE;
}

static bool adds_nesting(const Syntax *syntax)
{
    switch (syntax->kind) {
    case SYNTAX_GROUP:
    case SYNTAX_ARRAY:
    case SYNTAX_SET:
    case SYNTAX_MEMBER:
    case SYNTAX_INDEX:
    case SYNTAX_CALL:
    case SYNTAX_UNARY:
    case SYNTAX_CONDITIONAL:
    case SYNTAX_ARRAY_TYPE:
    case SYNTAX_IF:
    case SYNTAX_CHOOSE:
    case SYNTAX_WHILE:
    case SYNTAX_FOR:
        return true;
    default:
        return false;
    }
}

typedef struct {
    size_t nesting;
    size_t operators;
} Measure;

static void measure_child(Measure *measure, const Syntax *parent, const Syntax *child)
{
    if (child == NULL || is_expression(child->kind) != is_expression(parent->kind))
        return;
    measure->nesting = MAX(measure->nesting, child->nesting);
    /* The items of a table are expressions apart, however many there are. */
    if (parent->kind == SYNTAX_ARRAY || parent->kind == SYNTAX_SET)
        measure->operators = MAX(measure->operators, child->operator_count);
    else
        measure->operators += child->operator_count;
}

static Measure measure(Syntax *syntax)
{
    Measure measure = {0};
    for (size_t index = 0; index < G_N_ELEMENTS(syntax->parts); index++)
        measure_child(&measure, syntax, syntax->parts[index]);
    for (const Syntax *item = syntax->items; item != NULL; item = item->next) {
        measure_child(&measure, syntax, item);
        syntax->item_count++;
    }
    measure.nesting += adds_nesting(syntax);
    measure.operators += syntax->kind >= SYNTAX_UNARY && syntax->kind <= SYNTAX_CONDITIONAL;
    /* `max(a, b, c)` is as deep as `a + b + c`. */
    if (syntax->kind == SYNTAX_CALL && syntax->item_count > 0)
        measure.operators += syntax->item_count - 1;
    return measure;
}

static void stop_at_operators(Parser *parser, Span span)
{
    if (parser->is_stopped)
        return;
    diagnostics_error(parser->diagnostics, span,
                      "this expression is past the limit of %s operators",
                      number_grouped(OPERATOR_LIMIT).text);
    diagnostics_help(parser->diagnostics, "split it with 'let', or use a loop");
    parser->is_stopped = true;
}

Syntax *syntax_new(Parser *parser, Place place, Syntax shape)
{
    Syntax *syntax = arena_copy(parser->arena, &shape, 1, sizeof shape);
    syntax->span = place.span;
    syntax->doc = place.doc;
    Measure measured = measure(syntax);
    if (measured.nesting > NESTING_LIMIT)
        parser_stop_at_nesting(parser, place.span);
    else if (measured.operators > OPERATOR_LIMIT)
        stop_at_operators(parser, place.span);
    syntax->nesting = (uint16_t)measured.nesting;
    syntax->operator_count = (uint16_t)measured.operators;
    return syntax;
}

SyntaxList syntax_append(SyntaxList list, Syntax *item)
{
    if (list.last == NULL)
        return (SyntaxList){item, item};
    list.last->next = item;
    return (SyntaxList){list.first, item};
}
