/* What the scanner does with the text that it matches, and the check that a file is text at all. */
#include <string.h>

#include "lang/parsing.h"

void scan_advance(Parser *parser, size_t length)
{
    parser->scanned = (Span){parser->scanned.offset + parser->scanned.length, (uint32_t)length};
}

void scan_line_end(Parser *parser)
{
    parser->line_start = parser->scanned.offset + 1;
    parser->is_line_fresh = true;
}

void scan_keep_piece(Parser *parser)
{
    if (parser->pieces != NULL)
        g_array_append_val(parser->pieces, parser->scanned);
}

void scan_doc_comment(Parser *parser, const char *text)
{
    scan_keep_piece(parser);
    text += strlen("///");
    g_autofree char *line = g_strchomp(g_strdup(text + (*text == ' ')));
    g_string_append(parser->doc, line);
    g_string_append_c(parser->doc, '\n');
}

void scan_word(Parser *parser, const char *text)
{
    char *kept = g_hash_table_lookup(parser->texts, text);
    if (kept == NULL) {
        kept = arena_string(parser->text_arena, text, strlen(text));
        g_hash_table_add(parser->texts, kept);
    }
    parser->scanned_text = kept;
}

void scan_number(Parser *parser, const char *text)
{
    char *digits = ARENA_ARRAY(parser->arena, char, strlen(text) + 1);
    parser->scanned_text = digits;
    for (; *text != '\0'; text++) {
        if (*text != '_')
            *digits++ = *text;
    }
}

void scan_string(Parser *parser, const char *text)
{
    size_t closing_quote = strlen(text) - 1;
    char *plain = ARENA_ARRAY(parser->text_arena, char, closing_quote);
    parser->scanned_text = plain;
    for (size_t index = 1; index < closing_quote; index++) {
        if (text[index] == '\\' && (text[index + 1] == '"' || text[index + 1] == '\\'))
            index++;
        *plain++ = text[index];
    }
}

static void report(Parser *parser, const char *message, const char *help)
{
    diagnostics_error(parser->diagnostics, parser->scanned, "%s", message);
    if (help != NULL)
        diagnostics_help(parser->diagnostics, "%s", help);
    if (parser->diagnostics->error_count > DIAGNOSTIC_LIMIT)
        parser->is_stopped = true;
}

void scan_slip(Parser *parser, const char *text, const char *help)
{
    g_autofree char *message = g_strdup_printf("'%s' is not part of the language", text);
    report(parser, message, help);
}

void scan_fault(Parser *parser, const char *message, const char *help)
{
    report(parser, message, help);
    parser->is_broken = true;
}

static const char *stray_character_help(gunichar character)
{
    if (g_unichar_isalnum(character))
        return "names are made of the letters a to z, digits and '_'; comments and labels may hold "
               "any text";
    if (g_unichar_type(character) == G_UNICODE_DASH_PUNCTUATION || character == 0x2212)
        return "this is a typographic dash; use a plain '-'";
    return NULL;
}

void scan_stray_character(Parser *parser, const char *text)
{
    if (parser->recovery != RECOVERY_NONE)
        return;
    gunichar character = g_utf8_get_char(text);
    g_autofree char *message =
        g_unichar_isgraph(character)
            ? g_strdup_printf("the character '%s' cannot be used here", text)
            : g_strdup_printf("the invisible character U+%04X cannot be used here", character);
    scan_fault(parser, message, stray_character_help(character));
}

static bool looks_like_utf16(const Source *source)
{
    const char *text = source->text;
    if (source->length < 2)
        return false;
    if (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0)
        return true;
    return source->length >= 4 && (text[0] == 0) != (text[1] == 0) &&
           (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0);
}

bool scan_check_encoding(Diagnostics *diagnostics)
{
    const Source *source = diagnostics->source;
    const char *bad = NULL;
    if (g_utf8_validate_len(source->text, source->length, &bad))
        return true;
    Span span = {(uint32_t)(bad - source->text), 1};
    if (looks_like_utf16(source))
        diagnostics_error(diagnostics, (Span){0, 0}, "this file is UTF-16 text, not UTF-8");
    else if (*bad == '\0')
        diagnostics_error(diagnostics, span, "this file holds a NUL byte, so it is not text");
    else
        diagnostics_error(diagnostics, span, "the byte 0x%02X is not valid UTF-8",
                          (unsigned char)*bad);
    diagnostics_help(diagnostics, "save the file as UTF-8 text");
    return false;
}
