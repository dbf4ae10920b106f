/* The C functions that hold the spec's own code: its functions, actions, observations and blocks.
 */
#include <string.h>

#include "sim/generator.h"

/* A larger argument is lent by address where nothing can change it during the call. */
enum { LARGEST_COPIED_BYTES = 16 };

/* Functions that each call the next twice take for ever without a loop, so a function that makes
 * more calls than this counts as a loop iteration. */
enum { FREE_CALLS = 256 };

enum { HUGE_BODY_BYTES = 50000 };

Routine routine_begin(Generator *generator, const Agent *agent, const char *leaving)
{
    Routine routine = {.generator = generator, .agent = agent, .leaving = leaving};
    routine.body = writer_new("    ");
    routine.body.depth = 1;
    routine.taken = g_hash_table_new(g_str_hash, g_str_equal);
    return routine;
}

void routine_mark_line(Routine *routine, Span span)
{
    if (routine->marked_line == 0)
        return;
    GString *text = routine->body.text;
    for (; routine->marked_length < text->len; routine->marked_length++)
        routine->marked_line += text->str[routine->marked_length] == '\n';
    uint32_t line = source_line(routine->generator->model->source, span.offset);
    /* A mark for every slip of a line or two would bury the code. */
    if (line <= routine->marked_line + 2 && line + 2 >= routine->marked_line)
        return;
    g_string_append_printf(text, "#line %u\n", line);
    routine->marked_line = line;
    routine->marked_length = text->len;
}

const char *routine_context(Routine *routine, const Agent *agent, const char *instance)
{
    if (agent == NULL || agent->instance_count == 1)
        return "game";
    return arena_printf(routine->generator->arena, "game, %s", instance);
}

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '\'';
}

static bool mentions(const char *text, const char *word, size_t length)
{
    g_autofree char *wanted = g_strndup(word, length);
    for (const char *found = strstr(text, wanted); found; found = strstr(found + 1, wanted)) {
        if ((found == text || !is_word_character(found[-1])) && !is_word_character(found[length]))
            return true;
    }
    return false;
}

/* Each parameter's name stands just before a comma or the end. */
static void write_unused(Writer *section, const char *parameters, const char *body)
{
    const char *end = parameters;
    while (*end != '\0') {
        end += strcspn(end + 1, ",") + 1;
        const char *start = end;
        while (is_word_character(start[-1]))
            start--;
        if (!mentions(body, start, (size_t)(end - start)))
            writer_line(section, "    (void)%.*s;", (int)(end - start), start);
    }
}

void routine_finish(Routine *routine, Writer *section, const char *head, const char *parameters)
{
    bool has_self = routine->agent != NULL && routine->agent->instance_count > 1;
    g_autofree char *all = g_strconcat("BtqGame *game", has_self ? ", int32_t self" : "",
                                       *parameters != '\0' ? ", " : "", parameters, NULL);
    g_autofree char *body = writer_finish(&routine->body);
    bool is_huge = strlen(body) > HUGE_BODY_BYTES;
    routine->generator->is_large |= is_huge;
    writer_line(section, "%s%s(%s)", is_huge ? "BTQ_HUGE " : "", head, all);
    writer_line(section, "{");
    write_unused(section, all, body);
    g_string_append(section->text, body);
    writer_line(section, "}");
    g_hash_table_unref(routine->taken);
}

typedef struct {
    const char *name;
    const char *doc;
    Span span;
    const char *result;
} Heading;

static Routine begin_marked(Generator *generator, const Agent *agent, const char *leaving,
                            Span span)
{
    Routine routine = routine_begin(generator, agent, leaving);
    routine.marked_line = source_line(generator->model->source, span.offset) + 2;
    return routine;
}

static const Callee *finish_marked(Routine *routine, Heading heading, const char *parameters)
{
    Generator *generator = routine->generator;
    Callee *callee = ARENA_NEW(generator->arena, Callee);
    callee->name =
        generator_new_name(generator, routine->agent ? routine->agent->name : NULL, heading.name);
    callee->calls = routine->calls;
    callee->changes_grids = routine->changes_grids;
    if (routine->calls > FREE_CALLS) {
        generator->has_loops = true;
        g_string_prepend(routine->body.text,
                         arena_printf(generator->arena, "    btq_iterate(game, %u);\n",
                                      generator_place(generator, heading.span)));
    }
    writer_gap(&generator->code);
    writer_c_comment(&generator->code, heading.doc);
    writer_line(&generator->code, "#line %u %s",
                source_line(generator->model->source, heading.span.offset), generator->quoted_path);
    routine_finish(routine, &generator->code,
                   arena_printf(generator->arena, "BTQ_HELPER %s %s", heading.result, callee->name),
                   parameters);
    return callee;
}

static void generate_body(Routine *routine, const Block *block, bool needs_result)
{
    generate_block(routine, block);
    const Statement *last = block->count > 0 ? block->statements[block->count - 1] : NULL;
    bool has_left = last != NULL && (last->kind == STATEMENT_RETURN || last->kind == STATEMENT_END);
    if (needs_result && !has_left)
        writer_line(&routine->body, "%s", routine->leaving);
}

bool parameter_is_borrowed(const Function *function, const Variable *parameter)
{
    return !function->is_extern && parameter->type->bytes > LARGEST_COPIED_BYTES &&
           type_is_aggregate(parameter->type) && !parameter->is_written &&
           (function->effects & EFFECT_WRITES_STATE) == 0;
}

static const char *bind_parameters(Routine *routine, const Function *function)
{
    Generator *generator = routine->generator;
    g_autoptr(GString) list = g_string_new(NULL);
    for (int32_t index = 0; index < function->parameter_count; index++) {
        const Variable *parameter = function->parameters[index];
        const char *name = routine_new_name(routine, parameter->name);
        Code *code = ARENA_NEW(generator->arena, Code);
        *code = code_of(parameter->type, name);
        code->is_place = true;
        code->is_settled = !parameter->is_written;
        code->is_read_only = parameter_is_borrowed(function, parameter);
        if (code->is_read_only) {
            code->text = arena_printf(generator->arena, "(*%s)", name);
            name = arena_printf(generator->arena, "const *%s", name);
        }
        g_hash_table_insert(generator->variables, (void *)parameter, code);
        generator->stack_bytes += parameter->type->bytes;
        g_string_append_printf(list, "%s%s", index > 0 ? ", " : "",
                               generate_declarator(generator, parameter->type, name));
    }
    return arena_string(generator->arena, list->str, list->len);
}

static const Callee *declare_extern(Generator *generator, const Function *function)
{
    Routine routine = routine_begin(generator, NULL, "");
    const char *parameters = bind_parameters(&routine, function);
    g_free(writer_finish(&routine.body));
    g_hash_table_unref(routine.taken);
    Callee *callee = ARENA_NEW(generator->arena, Callee);
    callee->name = generator_new_name(generator, NULL, function->name);
    const char *declarator = generate_declarator(generator, function->result, callee->name);
    writer_gap(&generator->data);
    writer_c_comment(&generator->data, function->doc);
    writer_line(&generator->data, "extern %s(%s) BTQ_SYMBOL(%s);", declarator,
                *parameters == '\0' ? "void" : parameters,
                generator_quote(generator, function->name));
    return callee;
}

static const Callee *define_function(Generator *generator, const Function *function)
{
    bool has_result = function->result->kind != TYPE_VOID;
    const char *leaving = has_result ? arena_printf(generator->arena, "return %s;",
                                                    generate_zero(generator, function->result))
                                     : "return;";
    Routine routine = begin_marked(generator, function->agent, leaving, function->span);
    const char *parameters = bind_parameters(&routine, function);
    generator->stack_bytes += function->result->bytes;
    generate_body(&routine, &function->body, has_result);
    Heading heading = {function->name, function->doc, function->span,
                       generate_type(generator, function->result)};
    return finish_marked(&routine, heading, parameters);
}

const Callee *generate_function(Generator *generator, const Function *function)
{
    const Callee *callee = g_hash_table_lookup(generator->callees, function);
    if (callee == NULL) {
        callee = function->is_extern ? declare_extern(generator, function)
                                     : define_function(generator, function);
        g_hash_table_insert(generator->callees, (void *)function, (void *)callee);
    }
    return callee;
}

const Callee *generate_observation(Generator *generator, const ModelObservation *observation)
{
    const Callee *callee = g_hash_table_lookup(generator->callees, observation);
    if (callee != NULL)
        return callee;
    Routine routine = begin_marked(generator, observation->agent, "return 0;", observation->span);
    Code value = generate_expression(&routine, observation->value);
    if (observation->type->kind == TYPE_FLOAT) {
        Code operands[] = {value,
                           code_of(value.type, generator_quote(generator, observation->name))};
        value =
            code_checked(&routine, value.type, "btq_observable", operands, 2, observation->span);
    }
    writer_line(&routine.body, "return %s;", value.text);
    Heading heading = {arena_printf(generator->arena, "observe_%s", observation->name),
                       observation->doc, observation->span,
                       generate_type(generator, observation->type)};
    callee = finish_marked(&routine, heading, "");
    g_hash_table_insert(generator->callees, (void *)observation, (void *)callee);
    return callee;
}

const char *generate_action(Generator *generator, const Agent *agent, const ModelAction *action)
{
    Routine routine = begin_marked(generator, agent, "return BTQ_SUCCESS;", action->span);
    routine.is_action = true;
    generate_body(&routine, &action->body, true);
    Heading heading = {action->name, action->doc, action->span, "BtqStatus"};
    return finish_marked(&routine, heading, "")->name;
}

const char *generate_procedure(Generator *generator, const Agent *agent, const char *name,
                               const Block *block)
{
    if (block->count == 0)
        return NULL;
    Span span = block->statements[0]->span;
    Routine routine = begin_marked(generator, agent, "return;", span);
    generate_body(&routine, block, false);
    return finish_marked(&routine, (Heading){name, NULL, span, "void"}, "")->name;
}

const char *generate_question(Generator *generator, const Agent *agent, const char *name,
                              const Expression *expression)
{
    if (expression == NULL)
        return NULL;
    Routine routine = begin_marked(generator, agent, "return 0;", expression->span);
    Code value = generate_expression(&routine, expression);
    if (expression == agent->score)
        value = code_checked(&routine, value.type, "btq_finite_score", &value, 1, expression->span);
    writer_line(&routine.body, "return %s;", value.text);
    Heading heading = {name, NULL, expression->span, generate_type(generator, expression->type)};
    return finish_marked(&routine, heading, "")->name;
}
