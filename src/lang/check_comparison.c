/* Comparisons and `in`. One side is the subject, and is checked first; a bare name on the other
 * side may then be a label: one of the subject's buckets, or a member of its enum. */
#include "lang/checker.h"

/* `x in array` is written out as a set. */
enum { SEARCHED_ARRAY_LIMIT = 256 };

static Symbol *with_named_buckets(const Checker *checker, const AgentScope *scope, const char *name)
{
    const Entry *entry = scope != NULL ? names_find(checker, &scope->observations, name) : NULL;
    const Syntax *buckets = entry != NULL ? entry->symbol->syntax->parts[2] : NULL;
    return buckets != NULL && buckets->kind == SYNTAX_NAMED_BUCKETS ? entry->symbol : NULL;
}

Symbol *bucketed_observation(const Checker *checker, const Expression *value)
{
    const AgentScope *scope = checker->context.agent;
    if (value->kind == EXPRESSION_OBSERVATION || value->kind == EXPRESSION_AGENT_STATE)
        scope = checker->agents->pdata[value->operands[0]->type->agent->number];
    else if (value->kind != EXPRESSION_VARIABLE)
        return NULL;
    if (value->kind == EXPRESSION_OBSERVATION)
        return with_named_buckets(checker, scope, value->observation->name);
    Symbol *symbol = with_named_buckets(checker, scope, value->variable->name);
    return symbol != NULL && symbol->observed_state != NULL &&
                   symbol->observed_state->variable == value->variable
               ? symbol
               : NULL;
}

static const Expression *build_bucket(Checker *checker, const Expression *subject)
{
    if (subject->kind != EXPRESSION_OBSERVATION) {
        const Expression *handle = subject->kind == EXPRESSION_AGENT_STATE
                                       ? subject->operands[0]
                                       : build_self(checker, subject->span);
        subject = read_observation(checker, bucketed_observation(checker, subject), handle,
                                   subject->span);
    }
    if (subject == NULL)
        return NULL;
    checker->context.raw_bucket_reads--;
    return BUILD(checker, BUCKET, subject->span, &int_type, OPERANDS(subject));
}

static const Expression *build_bucket_number(Checker *checker, const Symbol *symbol,
                                             const Syntax *label)
{
    const ModelObservation *observation = symbol->observation;
    const Entry *entry =
        names_require(checker, observation, label->name, observation->name, "bucket");
    return entry == NULL ? NULL : build_integer(checker, label->span, &int_type, entry->number);
}

const Expression *check_bucket_test(Checker *checker, const Syntax *syntax,
                                    const Expression *subject)
{
    const Expression *number =
        build_bucket_number(checker, bucketed_observation(checker, subject), syntax);
    return build_binary(checker, OPERATION_EQUAL, syntax->span, &bool_type,
                        build_bucket(checker, subject), number);
}

/* Whether a variable has the name of a label too. An observation counts only if it could be
 * compared with the subject. */
static bool has_rival(Checker *checker, Word name, const Type *subject)
{
    if (lookup_local(checker, name.text) != NULL)
        return true;
    Symbol *symbol = lookup_symbol(checker, name.text, VALUE_SYMBOLS);
    if (symbol == NULL || symbol->kind != SYMBOL_OBSERVATION)
        return symbol != NULL && symbol->kind == SYMBOL_VARIABLE;
    return symbol->stage != STAGE_RESOLVING && resolve(checker, symbol, name.span) &&
           common_type(checker, symbol->observation->type, subject) != NULL;
}

/* The labels that a subject gives meaning to. */
typedef struct {
    const void *owner; /* null if there are none */
    const char *qualifier;
    const Symbol *observation; /* null for an enum */
    const Expression *subject;
} Labels;

static Labels labels_of(const Checker *checker, const Expression *subject)
{
    const Symbol *symbol = bucketed_observation(checker, subject);
    const Enumeration *enumeration = subject->type->enumeration;
    if (enumeration != NULL)
        return (Labels){enumeration, enumeration->name, NULL, subject};
    if (symbol != NULL)
        return (Labels){symbol->observation, symbol->observation->name, symbol, subject};
    return (Labels){.subject = subject};
}

/* The name of the observation or state that the subject is, if it is one. */
static const char *subject_name(const Expression *subject)
{
    if (subject->kind == EXPRESSION_OBSERVATION)
        return subject->observation->name;
    return subject->kind == EXPRESSION_AGENT_STATE ? subject->variable->name : NULL;
}

static bool is_label(const Checker *checker, const Labels *labels, const Syntax *syntax)
{
    if (labels->owner == NULL || (syntax->kind != SYNTAX_NAME && syntax->kind != SYNTAX_MEMBER))
        return false;
    bool is_known = names_find(checker, labels->owner, syntax->name.text) != NULL;
    if (syntax->kind == SYNTAX_NAME)
        return is_known || needs_context(checker, syntax);
    const Syntax *qualifier = syntax->parts[0];
    if (qualifier->kind != SYNTAX_NAME && qualifier->kind != SYNTAX_MEMBER)
        return false;
    const Expression *subject = labels->subject;
    const char *name = labels->observation != NULL ? labels->qualifier : subject_name(subject);
    if (g_strcmp0(qualifier->name.text, name) != 0)
        return false;
    /* A misspelled label is still a label, where the qualifier can mean nothing but the subject. */
    bool is_own = subject->operand_count == 1 && subject->operands[0]->kind == EXPRESSION_SELF;
    return is_known ||
           (is_own && qualifier->kind == SYNTAX_NAME && lookup_local(checker, name) == NULL);
}

static const Expression *check_label(Checker *checker, const Labels *labels, const Syntax *syntax)
{
    const char *noun = labels->observation != NULL ? "bucket" : "member";
    const Entry *entry =
        names_require(checker, labels->owner, syntax->name, labels->qualifier, noun);
    if (entry == NULL)
        return NULL;
    if (syntax->kind == SYNTAX_NAME && has_rival(checker, syntax->name, labels->subject->type)) {
        ERROR_AT(checker, syntax->span, "'%s' is ambiguous: it is a %s of '%s' and also a variable",
                 syntax->name.text, noun, labels->qualifier);
        HELP(checker, "write '%s.%s' for the %s, or rename the variable", labels->qualifier,
             syntax->name.text, noun);
        return NULL;
    }
    return build_integer(checker, syntax->span,
                         labels->observation != NULL ? &int_type : labels->subject->type,
                         entry->number);
}

/* Checks what `values[0]` is compared with into the rest of `values`, and makes them all one type.
 * Where those are buckets, `values[0]` becomes its bucket's number. */
static const Type *check_against(Checker *checker, const Expression **values,
                                 const Syntax *const *others, int32_t count)
{
    Labels labels = values[0] != NULL ? labels_of(checker, values[0]) : (Labels){0};
    const Type *hint =
        values[0] != NULL && values[0]->type->kind != TYPE_ARRAY ? values[0]->type : NULL;
    const Syntax *raw = NULL;
    bool has_bucket = false;
    for (int32_t index = 0; index < count; index++) {
        const Syntax *other = syntax_ungroup(others[index]);
        if (is_label(checker, &labels, other)) {
            values[index + 1] = check_label(checker, &labels, other);
            has_bucket = labels.observation != NULL;
        } else if (values[0] == NULL &&
                   (other->kind == SYNTAX_MEMBER || needs_context(checker, other))) {
            values[index + 1] = NULL;
        } else {
            values[index + 1] = check_expression(checker, other, hint);
            raw = other;
        }
    }
    if (has_bucket && raw != NULL) {
        ERROR_AT(checker, raw->span, "bucket names and raw values cannot be mixed in one test");
        HELP(checker, "write two tests, joined by 'and' or 'or'");
        return NULL;
    }
    if (has_bucket)
        values[0] = build_bucket(checker, values[0]);
    return unify(checker, values, count + 1, "compare");
}

static const Type *require_comparable(Checker *checker, Span span, const Type *type,
                                      bool is_ordered)
{
    if (type == NULL || type_is_number(type) || type->kind == TYPE_ENUM)
        return type;
    if (type->holds_grid) {
        ERROR_AT(checker, span, "grids cannot be compared");
        return NULL;
    }
    if (!is_ordered)
        return type;
    ERROR_AT(checker, span, "%s has no order", a_type(checker, type));
    HELP(checker, "it can only be compared with '==' and '!='");
    return NULL;
}

static bool refuse_chain(Checker *checker, const Syntax *syntax)
{
    SyntaxKind left = syntax->parts[0]->kind;
    if (left != SYNTAX_COMPARISON && left != SYNTAX_IN && left != SYNTAX_NOT_IN)
        return false;
    ERROR_AT(checker, syntax->span, "comparisons cannot be chained");
    HELP(checker, "join them with 'and', as in '0 < x and x < 5', or use parentheses");
    return true;
}

/* Whether the left side could be a label of the right, as in `low == hp` or `hp.low == hp`. */
static bool looks_like_label(const Checker *checker, const Syntax *left, const Syntax *right)
{
    if (left->kind == SYNTAX_MEMBER)
        return right->name.text != NULL &&
               g_strcmp0(left->parts[0]->name.text, right->name.text) == 0;
    if (left->kind != SYNTAX_NAME || needs_context(checker, right))
        return false;
    return needs_context(checker, left) || named_type(checker, left) != NULL;
}

const Expression *check_comparison(Checker *checker, const Syntax *syntax)
{
    if (refuse_chain(checker, syntax))
        return NULL;
    const Syntax *sides[2] = {syntax_ungroup(syntax->parts[0]), syntax_ungroup(syntax->parts[1])};
    int subject = looks_like_label(checker, sides[0], sides[1]) ? 1 : 0;
    const Expression *values[2] = {check_expression(checker, sides[subject], NULL)};
    const Type *type = check_against(checker, values, &sides[1 - subject], 1);
    if (type != NULL && subject == 0 && sides[0]->kind == SYNTAX_NAME &&
        sides[1]->kind != SYNTAX_MEMBER) {
        /* The variable on the left may share its name with a label of the right. */
        const Expression *right =
            values[1]->kind == EXPRESSION_WIDEN ? values[1]->operands[0] : values[1];
        Labels labels = labels_of(checker, right);
        if (right->kind != EXPRESSION_CONSTANT && is_label(checker, &labels, sides[0]) &&
            check_label(checker, &labels, sides[0]) == NULL)
            return NULL;
    }
    if (require_comparable(checker, syntax->span, type, syntax->operation > OPERATION_NOT_EQUAL) ==
        NULL)
        return NULL;
    return build_binary(checker, syntax->operation, syntax->span, &bool_type, values[subject],
                        values[1 - subject]);
}

static const Expression *check_in_range(Checker *checker, Span span, const Expression *subject,
                                        const Syntax *range)
{
    const Expression *values[3] = {subject};
    const Type *type = check_against(checker, values, range->parts, 2);
    if (require_comparable(checker, span, type, true) == NULL)
        return NULL;
    return build(checker,
                 (Expression){.kind = range->kind == SYNTAX_RANGE ? EXPRESSION_IN_RANGE
                                                                  : EXPRESSION_IN_RANGE_BELOW,
                              .span = span,
                              .type = &bool_type,
                              .operands = values,
                              .operand_count = 3});
}

static const Expression *build_in_set(Checker *checker, Span span, const Type *type,
                                      const Expression **values, int32_t count)
{
    if (require_comparable(checker, span, type, false) == NULL)
        return NULL;
    return BUILD(checker, IN_SET, span, &bool_type, .operands = values, .operand_count = count + 1);
}

static const Expression *check_in_set(Checker *checker, Span span, const Expression *subject,
                                      const Syntax *set)
{
    if (set->item_count == 0) {
        ERROR_AT(checker, set->span, "a set needs at least one value");
        return NULL;
    }
    g_autofree const Expression **values = g_new(const Expression *, set->item_count + 1);
    g_autofree const Syntax **items = g_new(const Syntax *, set->item_count);
    int32_t count = 0;
    FOR_EACH_ITEM (item, set)
        items[count++] = item;
    values[0] = subject;
    return build_in_set(checker, span, check_against(checker, values, items, count), values, count);
}

static const Expression *check_in_array(Checker *checker, Span span, const Expression *subject,
                                        const Syntax *syntax)
{
    const Expression *array = check_expression(checker, syntax, NULL);
    if (array == NULL)
        return NULL;
    int32_t count = array->type->length;
    if (syntax->kind != SYNTAX_NAME || count == 0 || count > SEARCHED_ARRAY_LIMIT) {
        ERROR_AT(checker, syntax->span,
                 "after 'in' comes a set {a, b}, a range a..b, or the name of "
                 "an array of at most %d elements",
                 SEARCHED_ARRAY_LIMIT);
        return NULL;
    }
    g_autofree const Expression **values = g_new(const Expression *, (size_t)count + 1);
    values[0] = subject;
    for (int32_t index = 0; index < count; index++) {
        const Expression *position = build_integer(checker, array->span, &int_type, index);
        values[index + 1] =
            BUILD(checker, ELEMENT, array->span, array->type->element, OPERANDS(array, position));
    }
    return build_in_set(checker, span, unify(checker, values, count + 1, "compare"), values, count);
}

const Expression *check_membership(Checker *checker, const Syntax *syntax)
{
    if (refuse_chain(checker, syntax))
        return NULL;
    const Expression *subject = check_expression(checker, syntax->parts[0], NULL);
    const Syntax *collection = syntax_ungroup(syntax->parts[1]);
    const Expression *test = NULL;
    if (syntax_is_range(collection))
        test = check_in_range(checker, syntax->span, subject, collection);
    else if (collection->kind == SYNTAX_SET || collection->kind == SYNTAX_ARRAY)
        test = check_in_set(checker, syntax->span, subject, collection);
    else
        test = check_in_array(checker, syntax->span, subject, collection);
    return syntax->kind == SYNTAX_IN
               ? test
               : build_unary(checker, OPERATION_NOT, syntax->span, &bool_type, test);
}
