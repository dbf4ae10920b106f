/* The scanner. Words that are keywords only in some places have tokens of their own, which the
 * grammar also takes as names. Habits from other languages are reported here, and then read as
 * what they were meant to be. */

%option reentrant prefix="btq_" extra-type="Parser *"
%option noyywrap nounput noinput never-interactive nounistd nodefault 8bit warn

%top{
#include "lang/parsing.h"
}

%{
#include "parser.h"

#define YY_USER_ACTION scan_advance(yyextra, (size_t)yyleng);
#define WORD(token) return scan_word(yyextra, yytext), TOKEN_##token
#define NUMBER(token) return scan_number(yyextra, yytext), TOKEN_##token
#define SLIP(help) scan_slip(yyextra, yytext, help)
%}

DIGITS    [0-9]+(_[0-9]+)*
EXPONENT  [eE][-+]?[0-9]+
FLOAT     {DIGITS}?\.{DIGITS}{EXPONENT}?|{DIGITS}{EXPONENT}
LETTER    [A-Za-z_]
WIDE      [\xC0-\xFF][\x80-\xBF]*
TEXT      ([^"\\\n]|\\.)*
/* The no-break space, the zero-width space and a byte-order mark come with pasted text. */
BLANK     [ \t\f\v]|\xC2\xA0|\xE2\x80\x8B|\xEF\xBB\xBF
CURLY     \xE2\x80[\x98\x99\x9C\x9D]

%%

{BLANK}+                       { }
\n                             { scan_line_end(yyextra); }
"///"([^/\n].*)?               { scan_doc_comment(yyextra, yytext); }
"//".*                         { scan_keep_piece(yyextra); }
"/*"([^*]|\*+[^*/])*\*+"/"     { scan_keep_piece(yyextra); }
"/*"                           { scan_fault(yyextra, "this comment is never closed",
                                            "end it with '*/'");
                                 yyextra->is_stopped = true;
                                 return TOKEN_END_OF_FILE; }
"#".*                          { scan_slip(yyextra, "#", "a comment starts with '//'"); }

"and"       { WORD(AND); }
"or"        { WORD(OR); }
"not"       { WORD(NOT); }
"div"       { WORD(DIV); }
"in"        { WORD(IN); }
"if"        { WORD(IF); }
"else"      { WORD(ELSE); }
"for"       { WORD(FOR); }
"while"     { WORD(WHILE); }
"break"     { WORD(BREAK); }
"continue"  { WORD(CONTINUE); }
"return"    { WORD(RETURN); }
"let"       { WORD(LET); }
"var"       { WORD(VAR); }
"fn"        { WORD(FN); }
"reward"    { WORD(REWARD); }
"end"       { WORD(END); }
"choose"    { WORD(CHOOSE); }
"true"      { WORD(TRUE); }
"false"     { WORD(FALSE); }
"self"      { WORD(SELF); }
"nobody"    { WORD(NOBODY); }
"when"      { WORD(WHEN); }
"requires"  { WORD(REQUIRES); }
"buckets"   { WORD(BUCKETS); }

"action"    { WORD(ACTION); }
"active"    { WORD(ACTIVE); }
"agent"     { WORD(AGENT); }
"auto"      { WORD(AUTO); }
"check"     { WORD(CHECK); }
"commits"   { WORD(COMMITS); }
"const"     { WORD(CONST); }
"cooldown"  { WORD(COOLDOWN); }
"cost"      { WORD(COST); }
"done"      { WORD(DONE); }
"enum"      { WORD(ENUM); }
"episode"   { WORD(EPISODE); }
"extern"    { WORD(EXTERN); }
"goal"      { WORD(GOAL); }
"invert"    { WORD(INVERT); }
"near"      { WORD(NEAR); }
"nearest"   { WORD(NEAREST); }
"never"     { WORD(NEVER); }
"observe"   { WORD(OBSERVE); }
"on"        { WORD(ON); }
"once"      { WORD(ONCE); }
"parallel"  { WORD(PARALLEL); }
"param"     { WORD(PARAM); }
"random"    { WORD(RANDOM); }
"reactive"  { WORD(REACTIVE); }
"repeat"    { WORD(REPEAT); }
"retry"     { WORD(RETRY); }
"score"     { WORD(SCORE); }
"selector"  { WORD(SELECTOR); }
"sequence"  { WORD(SEQUENCE); }
"start"     { WORD(START); }
"state"     { WORD(STATE); }
"sticky"    { WORD(STICKY); }
"struct"    { WORD(STRUCT); }
"succeed"   { WORD(SUCCEED); }
"team"      { if (yyextra->current.kind == TOKEN_TO)
                  WORD(TEAM_AFTER_TO);
              WORD(TEAM); }
"tick"      { WORD(TICK); }
"timeout"   { WORD(TIMEOUT); }
"to"        { WORD(TO); }
"train"     { WORD(TRAIN); }
"tree"      { WORD(TREE); }

{LETTER}({LETTER}|[0-9])*      { WORD(NAME); }

{DIGITS}                       { NUMBER(INTEGER); }
{FLOAT}                        { NUMBER(FLOAT); }
{DIGITS}\./[^.0-9]             { SLIP("a float needs a digit after its point, as in '1.0'");
                                 NUMBER(FLOAT); }
({DIGITS}|{FLOAT}){LETTER}({LETTER}|[0-9])* {
                                 scan_fault(yyextra, "this is not a number",
                                            "numbers look like 42, 1_000, 0.5 or 1e-3, and a name "
                                            "cannot start with a digit");
                                 NUMBER(INTEGER); }

\"{TEXT}\"                     { scan_string(yyextra, yytext); return TOKEN_STRING; }
\"{TEXT}\\?                    { scan_fault(yyextra, "this string is never closed",
                                            "end it with '\"' on the same line");
                                 yyextra->is_stopped = true;
                                 return TOKEN_END_OF_FILE; }
'[^'\n]*'                      { scan_fault(yyextra, "a string needs double quotes", NULL);
                                 WORD(STRING); }
{CURLY}([^\n\xE2"]*({CURLY}|\"))? {
                                 scan_fault(yyextra, "these are curly quotes, as a word processor "
                                            "writes them", "use plain quotes: \"");
                                 WORD(STRING); }

"&&"|"&"                       { SLIP("write 'and'"); return TOKEN_AND; }
"||"|"|"                       { SLIP("write 'or'"); return TOKEN_OR; }
"!"                            { SLIP("write 'not'"); return TOKEN_NOT; }
"==="                          { SLIP("write '=='"); return TOKEN_EQUAL; }
"!=="|"<>"|"~="                { SLIP("write '!='"); return TOKEN_NOT_EQUAL; }
"..="                          { SLIP("write '..', which includes its end"); return TOKEN_DOTS; }
"::"                           { SLIP("write '.'"); return TOKEN_DOT; }
":="                           { SLIP("write '='"); return TOKEN_ASSIGN; }
"**"|"^"                       { SLIP("for a power, write 'pow(x, y)'"); return TOKEN_STAR; }
"++"                           { SLIP("write '+= 1'"); yyextra->is_broken = true; }
"--"/[ \t]*;                   { SLIP("write '-= 1'"); yyextra->is_broken = true; }

"("    { return TOKEN_OPEN_PARENTHESIS; }
")"    { return TOKEN_CLOSE_PARENTHESIS; }
"["    { return TOKEN_OPEN_BRACKET; }
"]"    { return TOKEN_CLOSE_BRACKET; }
"{"    { return TOKEN_OPEN_BRACE; }
"}"    { return TOKEN_CLOSE_BRACE; }
","    { return TOKEN_COMMA; }
";"    { return TOKEN_SEMICOLON; }
":"    { return TOKEN_COLON; }
"?"    { return TOKEN_QUESTION; }
"."    { return TOKEN_DOT; }
".."   { return TOKEN_DOTS; }
"..<"  { return TOKEN_DOTS_BELOW; }
"->"   { return TOKEN_ARROW; }
"=>"   { return TOKEN_THEN; }
"="    { return TOKEN_ASSIGN; }
"+="   { return TOKEN_PLUS_ASSIGN; }
"-="   { return TOKEN_MINUS_ASSIGN; }
"*="   { return TOKEN_STAR_ASSIGN; }
"/="   { return TOKEN_SLASH_ASSIGN; }
"%="   { return TOKEN_PERCENT_ASSIGN; }
"=="   { return TOKEN_EQUAL; }
"!="   { return TOKEN_NOT_EQUAL; }
"<"    { return TOKEN_LESS; }
"<="   { return TOKEN_LESS_EQUAL; }
">"    { return TOKEN_GREATER; }
">="   { return TOKEN_GREATER_EQUAL; }
"+"    { return TOKEN_PLUS; }
"-"    { return TOKEN_MINUS; }
"*"    { return TOKEN_STAR; }
"/"    { return TOKEN_SLASH; }
"%"    { return TOKEN_PERCENT; }

{WIDE}|.                       { scan_stray_character(yyextra, yytext); return TOKEN_STRAY; }

%%
