/* expat does the parsing. Files in use hold a raw "<" or "&&" in a script, and "--" in a comment,
 * so it is given a copy with the first two escaped and the comments left out, line for line. */
#include "tree/xml.h"

#include <expat.h>
#include <string.h>

enum { ELEMENT_DEPTH_LIMIT = 260 };

typedef struct {
    XmlElement *element;
    XmlElement *last_child;
} OpenElement;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    XML_Parser parser;
    GArray *starts; /* the offset in the source of each start tag's name */
    guint started;
    OpenElement open[ELEMENT_DEPTH_LIMIT + 1]; /* the first holds the root */
    int depth;
    GString *text;
    const char *refusal;
} Parsing;

static bool starts_reference(const char *text)
{
    size_t length = strspn(text + 1, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "#");
    return length > 0 && text[length + 1] == ';';
}

/* These three give where the source goes on. */
static const char *copy_tag(GString *copy, const char *next)
{
    char quote = '\0';
    for (; *next != '\0' && (quote != '\0' || *next != '>'); next++) {
        if (quote != '\0' && (*next == '<' || (*next == '&' && !starts_reference(next))))
            g_string_append(copy, *next == '<' ? "&lt;" : "&amp;");
        else
            g_string_append_c(copy, *next);
        if (*next == quote)
            quote = '\0';
        else if (quote == '\0' && (*next == '"' || *next == '\''))
            quote = *next;
    }
    return next;
}

static const char *copy_through(GString *copy, const char *next, const char *closing,
                                bool keeps_text)
{
    const char *end = strstr(next, closing);
    keeps_text |= end == NULL;
    end = end != NULL ? end + strlen(closing) : next + strlen(next);
    for (; next < end; next++) {
        if (keeps_text || *next == '\n')
            g_string_append_c(copy, *next);
    }
    return end;
}

static const char *copy_markup(Parsing *parsing, GString *copy, const char *next)
{
    if (g_str_has_prefix(next, "<!--"))
        return copy_through(copy, next, "-->", false);
    if (g_str_has_prefix(next, "<?"))
        return copy_through(copy, next, "?>", false);
    if (g_str_has_prefix(next, "<![CDATA["))
        return copy_through(copy, next, "]]>", true);
    uint32_t offset = (uint32_t)(next + 1 - parsing->diagnostics->source->text);
    if (next[1] != '/' && next[1] != '!')
        g_array_append_val(parsing->starts, offset);
    return copy_tag(copy, next);
}

static void refuse(Parsing *parsing, const char *refusal)
{
    parsing->refusal = refusal;
    XML_StopParser(parsing->parser, XML_FALSE);
}

static const char *const *copy_attributes(Arena *arena, const char **attributes)
{
    size_t count = g_strv_length((char **)attributes);
    const char **copies = ARENA_ARRAY(arena, const char *, count + 1);
    for (size_t number = 0; number < count; number++)
        copies[number] = arena_string(arena, attributes[number], strlen(attributes[number]));
    return copies;
}

static void start_element(void *user, const char *tag, const char **attributes)
{
    Parsing *parsing = user;
    if (parsing->depth == ELEMENT_DEPTH_LIMIT || parsing->started == parsing->starts->len) {
        refuse(parsing, "its elements nest past the limit of 256");
        return;
    }
    XmlElement *element = ARENA_NEW(parsing->arena, XmlElement);
    *element = (XmlElement){.tag = arena_string(parsing->arena, tag, strlen(tag)),
                            .attributes = copy_attributes(parsing->arena, attributes),
                            .text = "",
                            .span = {g_array_index(parsing->starts, uint32_t, parsing->started++),
                                     (uint32_t)strlen(tag)}};
    OpenElement *parent = &parsing->open[parsing->depth];
    if (parent->last_child != NULL)
        parent->last_child->next = element;
    else
        parent->element->first_child = element;
    parent->last_child = element;
    parent->element->child_count++;
    parsing->open[++parsing->depth] = (OpenElement){element, NULL};
    g_string_truncate(parsing->text, 0);
}

static void end_element(void *user, G_GNUC_UNUSED const char *tag)
{
    Parsing *parsing = user;
    XmlElement *element = parsing->open[parsing->depth--].element;
    if (element->child_count == 0 && parsing->text->len > 0)
        element->text = arena_string(parsing->arena, parsing->text->str, parsing->text->len);
}

static void add_text(void *user, const char *text, int length)
{
    g_string_append_len(((Parsing *)user)->text, text, length);
}

static void start_doctype(void *user, G_GNUC_UNUSED const char *name,
                          G_GNUC_UNUSED const char *system, G_GNUC_UNUSED const char *public,
                          int has_definitions)
{
    if (has_definitions != 0)
        refuse(user, "a DOCTYPE with definitions is not read");
}

static void report_failure(const Parsing *parsing)
{
    const Source *source = parsing->diagnostics->source;
    Span line = source_line_span(
        source, (uint32_t)CLAMP(XML_GetCurrentLineNumber(parsing->parser), 1, source->line_count));
    uint32_t indent = (uint32_t)strspn(&source->text[line.offset], " \t");
    diagnostics_error(parsing->diagnostics, (Span){line.offset + indent, line.length - indent},
                      "cannot read this XML: %s",
                      parsing->refusal != NULL
                          ? parsing->refusal
                          : XML_ErrorString(XML_GetErrorCode(parsing->parser)));
}

const XmlElement *xml_read(Arena *arena, Diagnostics *diagnostics)
{
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) copy = g_string_new(NULL);
    XmlElement holder = {0};
    Parsing parsing = {.arena = arena,
                       .diagnostics = diagnostics,
                       .parser = XML_ParserCreate("UTF-8"),
                       .starts = starts,
                       .open = {{&holder, NULL}},
                       .text = text};
    for (const char *next = diagnostics->source->text; *next != '\0';) {
        if (*next == '<')
            next = copy_markup(&parsing, copy, next);
        else
            g_string_append_c(copy, *next++);
    }
    XML_SetUserData(parsing.parser, &parsing);
    XML_SetElementHandler(parsing.parser, start_element, end_element);
    XML_SetCharacterDataHandler(parsing.parser, add_text);
    XML_SetStartDoctypeDeclHandler(parsing.parser, start_doctype);
    bool is_read = XML_Parse(parsing.parser, copy->str, (int)copy->len, XML_TRUE) == XML_STATUS_OK;
    if (!is_read)
        report_failure(&parsing);
    XML_ParserFree(parsing.parser);
    return is_read ? holder.first_child : NULL;
}

const char *xml_attribute(const XmlElement *element, const char *name)
{
    for (const char *const *pair = element->attributes; *pair != NULL; pair += 2) {
        if (strcmp(pair[0], name) == 0)
            return pair[1];
    }
    return NULL;
}
