/* The grammar of .btq and .bt files. Actions only build the syntax tree.
 *
 * It takes a little more than the language does (any declaration in any place, chained comparisons,
 * repeated clauses), because the checker can explain those better than a syntax error could.
 *
 * After an error, parse.c skips the rest of the statement and sends RESUME. Every list in braces
 * whose items are not separated by commas has a rule that waits for it. */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Place}
%define parse.error custom
%define parse.lac full
%locations
%param {Parser *parser}

%code requires {
#include "lang/parsing.h"
}

%code {
#define YYLLOC_DEFAULT(place, parts, count)                                                       \
    ((place) = (count) == 0                                                                       \
         ? (Place){.span = {YYRHSLOC(parts, 0).span.offset + YYRHSLOC(parts, 0).span.length, 0}}  \
         : (Place){span_join(YYRHSLOC(parts, 1).span, YYRHSLOC(parts, count).span),               \
                   YYRHSLOC(parts, 1).doc})

#define NEW(place, KIND, ...) syntax_new(parser, place, (Syntax){.kind = SYNTAX_##KIND, __VA_ARGS__})
#define BARE(place, KIND) syntax_new(parser, place, (Syntax){.kind = SYNTAX_##KIND})
#define BINARY(place, OPERATION, left, right) \
    NEW(place, BINARY, .operation = OPERATION, .parts = {left, right})
#define NO_ITEMS ((SyntaxList){NULL, NULL})

static int grammar_lex(GRAMMAR_STYPE *value, Place *place, Parser *parser)
{
    Token token = parser_next_token(parser);
    value->TOKEN_NAME = token.text;
    *place = token.place;
    return token.kind;
}

/* Called only when the parser's stack is full. */
static void grammar_error(const Place *place, Parser *parser, const char *message)
{
    (void)message;
    parser_stop_at_nesting(parser, place->span);
}
}

%token <const char *> NAME "name" INTEGER "integer" FLOAT "float" STRING "string"
%token END_OF_FILE 0 "end of file"
%token RESUME STRAY TEAM_AFTER_TO

/* Reserved words. */
%token AND "and" OR "or" NOT "not" DIV "div" IN "in" IF "if" ELSE "else" FOR "for" WHILE "while"
%token BREAK "break" CONTINUE "continue" RETURN "return" LET "let" VAR "var" FN "fn"
%token REWARD "reward" END "end" CHOOSE "choose" TRUE "true" FALSE "false" SELF "self"
%token NOBODY "nobody" WHEN "when" REQUIRES "requires" BUCKETS "buckets"

/* Words that are also names. */
%token <const char *>
    ACTION "action" ACTIVE "active" AGENT "agent" AUTO "auto" CHECK "check" COMMITS "commits"
    CONST "const" COOLDOWN "cooldown" COST "cost" DONE "done" ENUM "enum" EPISODE "episode"
    EXTERN "extern" GOAL "goal" INVERT "invert" NEAR "near" NEAREST "nearest" NEVER "never"
    OBSERVE "observe" ON "on" ONCE "once" PARALLEL "parallel" PARAM "param" RANDOM "random"
    REACTIVE "reactive" REPEAT "repeat" RETRY "retry" SCORE "score" SELECTOR "selector"
    SEQUENCE "sequence" START "start" STATE "state" STICKY "sticky" STRUCT "struct"
    SUCCEED "succeed" TEAM "team" TICK "tick" TIMEOUT "timeout" TO "to" TRAIN "train" TREE "tree"

%token COMMA "," SEMICOLON ";" COLON ":" ASSIGN "=" ARROW "->" THEN "=>"
%token OPEN_PARENTHESIS "(" CLOSE_PARENTHESIS ")" OPEN_BRACKET "[" CLOSE_BRACKET "]"
%token OPEN_BRACE "{" CLOSE_BRACE "}" QUESTION "?" DOT "." DOTS ".." DOTS_BELOW "..<"
%token PLUS_ASSIGN "+=" MINUS_ASSIGN "-=" STAR_ASSIGN "*=" SLASH_ASSIGN "/=" PERCENT_ASSIGN "%="
%token EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">="
%token PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%"

%type <const char *> word
%type <Word> name label
%type <Operation> comparator adder multiplier updater
%type <NodeKind> composite decorator counted_decorator
%type <SyntaxKind> variable_kind local_kind fact_kind range_kind
%type <SyntaxList> declarations names name_list fields parameters parameter_list settings
%type <SyntaxList> bucket_list action_clauses row_clauses nodes weighted_nodes near_nodes
%type <SyntaxList> near_values near_list statements branches choices items item_list
%type <Syntax *> declaration count annotation initializer result field setting assignment
%type <Syntax *> bare_name open_buckets named_buckets bucket action_clause row_clause node near
%type <Syntax *> block statement type bound bound_product bound_unary
%type <Syntax *> expression disjunction conjunction negation comparison collection range sum
%type <Syntax *> product unary signed postfix plain_postfix array_postfix primary item

%%

file: declarations { parser->declarations = $1.first; };

recovery: error RESUME { yyerrok; };

word:
  NAME | "action" | "active" | "agent" | "auto" | "check" | "commits" | "const" | "cooldown"
| "cost" | "done" | "enum" | "episode" | "extern" | "goal" | "invert" | "near" | "nearest" | "never"
| "observe" | "on" | "once" | "parallel" | "param" | "random" | "reactive" | "repeat" | "retry"
| "score" | "selector" | "sequence" | "start" | "state" | "sticky" | "struct" | "succeed" | "team"
| "tick" | "timeout" | "to" | "train" | "tree";

name: word { $$ = (Word){$1, @1.span}; };
bare_name: name { $$ = NEW(@$, NAME, .name = $1); };
comma: %empty | ",";
separator: ";" | ",";

/* Declarations */

declarations:
  %empty                    { $$ = NO_ITEMS; }
| declarations declaration  { $$ = syntax_append($1, $2); }
| declarations ";"
| declarations recovery;

declaration:
  variable_kind name annotation initializer ";"
    { $$ = syntax_new(parser, @$, (Syntax){.kind = $1, .name = $2, .parts = {$3, $4}}); }
| "enum" name "{" names "}"           { $$ = NEW(@$, ENUM, .name = $2, .items = $4.first); }
| "struct" name "{" fields "}"        { $$ = NEW(@$, STRUCT, .name = $2, .items = $4.first); }
| "struct" name "{" fields field "}"
    { $$ = NEW(@$, STRUCT, .name = $2, .items = syntax_append($4, $5).first); }
| "fn" name "(" parameters ")" result block
    { $$ = NEW(@$, FUNCTION, .name = $2, .items = $4.first, .parts = {$6, $7}); }
| "extern" "fn" name "(" parameters ")" result ";"
    { $$ = NEW(@$, EXTERN, .name = $3, .items = $5.first, .parts = {$7}); }
| "start" block                       { $$ = NEW(@$, START, .parts = {$2}); }
| "tick" block                        { $$ = NEW(@$, TICK, .parts = {$2}); }
| "agent" name count "{" declarations "}"
    { $$ = NEW(@$, AGENT, .name = $2, .parts = {$3}, .items = $5.first); }
| "episode" "{" settings "}"          { $$ = NEW(@$, EPISODE, .items = $3.first); }
| "train" "{" settings "}"            { $$ = NEW(@$, TRAIN, .items = $3.first); }
| "train" name "{" settings "}"       { $$ = NEW(@$, TRAIN, .name = $2, .items = $4.first); }
| "observe" name annotation initializer open_buckets ";"
    { $$ = NEW(@$, OBSERVE, .name = $2, .parts = {$3, $4, $5}); }
| "observe" name annotation initializer named_buckets
    { $$ = NEW(@$, OBSERVE, .name = $2, .parts = {$3, $4, $5}); }
| "action" name action_clauses ";"    { $$ = NEW(@$, ACTION, .name = $2, .items = $3.first); }
| "action" name action_clauses block
    { $$ = NEW(@$, ACTION, .name = $2, .items = $3.first, .parts = {$4}); }
| "reward" expression row_clauses ";" { $$ = NEW(@$, ROW, .parts = {$2}, .items = $3.first); }
| fact_kind expression ";"
    { $$ = syntax_new(parser, @$, (Syntax){.kind = $1, .parts = {$2}}); }
| "tree" name count "{" nodes "}"
    { $$ = NEW(@$, TREE, .name = $2, .parts = {$3}, .items = $5.first); };

variable_kind:
  "param" { $$ = SYNTAX_PARAM; }
| "const" { $$ = SYNTAX_CONST; }
| "state" { $$ = SYNTAX_STATE; };

fact_kind:
  "never"         { $$ = SYNTAX_NEVER; }
| "team"          { $$ = SYNTAX_TEAM; }
| "active" "when" { $$ = SYNTAX_ACTIVE; }
| "done" "when"   { $$ = SYNTAX_DONE; }
| "score"         { $$ = SYNTAX_SCORE; }
| "goal"          { $$ = SYNTAX_GOAL; };

count:       %empty { $$ = NULL; } | "[" expression "]" { $$ = $2; };
annotation:  %empty { $$ = NULL; } | ":" type           { $$ = $2; };
initializer: %empty { $$ = NULL; } | "=" expression     { $$ = $2; };
result:      %empty { $$ = NULL; } | "->" type          { $$ = $2; };

names: name_list comma;
name_list:
  bare_name               { $$ = syntax_append(NO_ITEMS, $1); }
| name_list "," bare_name { $$ = syntax_append($1, $3); };

field: name ":" type { $$ = NEW(@$, FIELD, .name = $1, .parts = {$3}); };
fields:
  %empty                 { $$ = NO_ITEMS; }
| fields field separator { $$ = syntax_append($1, $2); }
| fields recovery;

parameters: %empty { $$ = NO_ITEMS; } | parameter_list comma;
parameter_list:
  field                    { $$ = syntax_append(NO_ITEMS, $1); }
| parameter_list "," field { $$ = syntax_append($1, $3); };

settings:
  %empty               { $$ = NO_ITEMS; }
| settings setting ";" { $$ = syntax_append($1, $2); }
| settings recovery;
setting:
  assignment
| "team" expression "=" name    { $$ = NEW(@$, TEAM_SETTING, .name = $4, .parts = {$2}); };
assignment: name "=" expression { $$ = NEW(@$, SETTING, .name = $1, .parts = {$3}); };

open_buckets:
  %empty                   { $$ = NULL; }
| "buckets" "auto"         { $$ = BARE(@$, AUTO_BUCKETS); }
| "buckets" sum "in" range { $$ = NEW(@$, EVEN_BUCKETS, .parts = {$2, $4}); };
named_buckets:
  "buckets" "{" bucket_list comma "}" { $$ = NEW(@$, NAMED_BUCKETS, .items = $3.first); };
bucket_list:
  bucket                 { $$ = syntax_append(NO_ITEMS, $1); }
| bucket_list "," bucket { $$ = syntax_append($1, $3); };
bucket:
  name                { $$ = NEW(@$, BUCKET, .name = $1); }
| name comparator sum { $$ = NEW(@$, BUCKET, .name = $1, .operation = $2, .parts = {$3}); };

action_clauses:
  %empty                       { $$ = NO_ITEMS; }
| action_clauses action_clause { $$ = syntax_append($1, $2); };
action_clause:
  "requires" expression { $$ = NEW(@$, REQUIRES, .parts = {$2}); }
| "cost" expression     { $$ = NEW(@$, COST, .parts = {$2}); }
| "commits"             { $$ = BARE(@$, COMMITS); };

row_clauses:
  %empty                 { $$ = NO_ITEMS; }
| row_clauses row_clause { $$ = syntax_append($1, $2); };
row_clause:
  "for" name_list   { $$ = NEW(@$, FOR_ACTIONS, .items = $2.first); }
| "on" name         { $$ = NEW(@$, ON, .name = $2); }
| "when" expression { $$ = NEW(@$, WHEN, .parts = {$2}); };

/* Trees */

nodes:
  %empty     { $$ = NO_ITEMS; }
| nodes node { $$ = syntax_append($1, $2); }
| nodes ";"
| nodes recovery;

node:
  name ";"                    { $$ = NEW(@$, NODE, .node = NODE_ACTION, .name = $1); }
| "check" expression ";"      { $$ = NEW(@$, NODE, .node = NODE_CHECK, .parts = {$2}); }
| "when" expression "=>" node { $$ = NEW(@$, NODE, .node = NODE_WHEN, .parts = {$2}, .items = $4); }
| composite label "{" nodes "}" { $$ = NEW(@$, NODE, .node = $1, .name = $2, .items = $4.first); }
| "parallel" expression label "{" nodes "}"
    { $$ = NEW(@$, NODE, .node = NODE_PARALLEL, .parts = {$2}, .name = $3, .items = $5.first); }
| "parallel" STRING expression "{" nodes "}"
    { $$ = NEW(@$, NODE, .node = NODE_PARALLEL, .parts = {$3}, .name = {$2, @2.span},
               .items = $5.first); }
| "random" label "{" weighted_nodes "}"
    { $$ = NEW(@$, NODE, .node = NODE_RANDOM, .name = $2, .items = $4.first); }
| "nearest" label "{" near_nodes "}"
    { $$ = NEW(@$, NODE, .node = NODE_NEAREST, .name = $2, .items = $4.first); }
| decorator node                    { $$ = NEW(@$, NODE, .node = $1, .items = $2); }
| counted_decorator expression node { $$ = NEW(@$, NODE, .node = $1, .parts = {$2}, .items = $3); };

label:
  %empty { $$ = (Word){NULL, @$.span}; }
| STRING { $$ = (Word){$1, @1.span}; };

composite:
  "selector"            { $$ = NODE_SELECTOR; }
| "sequence"            { $$ = NODE_SEQUENCE; }
| "sticky" "selector"   { $$ = NODE_STICKY_SELECTOR; }
| "reactive" "sequence" { $$ = NODE_REACTIVE_SEQUENCE; };

decorator:
  "invert"  { $$ = NODE_INVERT; }
| "succeed" { $$ = NODE_SUCCEED; }
| "once"    { $$ = NODE_ONCE; };

counted_decorator:
  "repeat"   { $$ = NODE_REPEAT; }
| "retry"    { $$ = NODE_RETRY; }
| "cooldown" { $$ = NODE_COOLDOWN; }
| "timeout"  { $$ = NODE_TIMEOUT; };

weighted_nodes:
  %empty { $$ = NO_ITEMS; }
| weighted_nodes expression ":" node
    { $$ = syntax_append($1, NEW(@2, BRANCH, .parts = {$2, $4})); }
| weighted_nodes separator
| weighted_nodes recovery;

near_nodes:
  %empty                    { $$ = NO_ITEMS; }
| near_nodes near "=>" node { $$ = syntax_append($1, NEW(@2, BRANCH, .parts = {$2, $4})); }
| near_nodes separator
| near_nodes recovery;
near: "near" "(" near_values ")" { $$ = NEW(@$, NEAR, .items = $3.first); };
near_values: %empty { $$ = NO_ITEMS; } | near_list comma;
near_list:
  assignment               { $$ = syntax_append(NO_ITEMS, $1); }
| near_list "," assignment { $$ = syntax_append($1, $3); };

/* Statements */

block: "{" statements "}" { $$ = NEW(@$, BLOCK, .items = $2.first); };

statements:
  %empty               { $$ = NO_ITEMS; }
| statements statement { $$ = syntax_append($1, $2); }
| statements ";"
| statements recovery;

statement:
  local_kind name annotation initializer ";"
    { $$ = syntax_new(parser, @$, (Syntax){.kind = $1, .name = $2, .parts = {$3, $4}}); }
| expression "=" expression ";"     { $$ = NEW(@$, ASSIGN, .parts = {$1, $3}); }
| expression updater expression ";" { $$ = NEW(@$, UPDATE, .operation = $2, .parts = {$1, $3}); }
| expression ";"                    { $$ = NEW(@$, EVALUATE, .parts = {$1}); }
| branches                          { $$ = NEW(@$, IF, .items = $1.first); }
| branches "else" block
    { $$ = NEW(@$, IF, .items = syntax_append($1, NEW(@2, BRANCH, .parts = {NULL, $3})).first); }
| "choose" "{" choices "}"          { $$ = NEW(@$, CHOOSE, .items = $3.first); }
| "while" expression block          { $$ = NEW(@$, WHILE, .parts = {$2, $3}); }
| "for" name "in" expression block  { $$ = NEW(@$, FOR, .name = $2, .parts = {$4, $5}); }
| "for" "(" name "in" expression ")" block { $$ = NEW(@$, FOR, .name = $3, .parts = {$5, $7}); }
| "break" ";"                       { $$ = BARE(@$, BREAK); }
| "continue" ";"                    { $$ = BARE(@$, CONTINUE); }
| "return" ";"                      { $$ = BARE(@$, RETURN); }
| "return" expression ";"           { $$ = NEW(@$, RETURN, .parts = {$2}); }
| "end" ";"                         { $$ = BARE(@$, END); }
| "reward" expression ";"           { $$ = NEW(@$, REWARD, .parts = {$2}); }
| "reward" expression "to" expression ";" { $$ = NEW(@$, REWARD, .parts = {$2, $4}); }
| "reward" expression "to" TEAM_AFTER_TO expression ";"
    { $$ = NEW(@$, REWARD_TEAM, .parts = {$2, $5}); };

local_kind: "let" { $$ = SYNTAX_LET; } | "var" { $$ = SYNTAX_VAR; };

updater:
  "+=" { $$ = OPERATION_ADD; }
| "-=" { $$ = OPERATION_SUBTRACT; }
| "*=" { $$ = OPERATION_MULTIPLY; }
| "/=" { $$ = OPERATION_DIVIDE; }
| "%=" { $$ = OPERATION_MODULO; };

/* A list, so that a chain of `else if` may be any length. */
branches:
  "if" expression block { $$ = syntax_append(NO_ITEMS, NEW(@1, BRANCH, .parts = {$2, $3})); }
| branches "else" "if" expression block
    { $$ = syntax_append($1, NEW(@3, BRANCH, .parts = {$4, $5})); };

choices:
  %empty                       { $$ = NO_ITEMS; }
| choices expression ":" block { $$ = syntax_append($1, NEW(@2, BRANCH, .parts = {$2, $4})); }
| choices separator
| choices recovery;

/* Types. A bound is a sum that does not start with "[". */

type:
  bound
| bound range_kind sum    { $$ = syntax_new(parser, @$, (Syntax){.kind = $2, .parts = {$1, $3}}); }
| "[" expression "]" type { $$ = NEW(@$, ARRAY_TYPE, .parts = {$2, $4}); };

bound: bound_product | bound adder product { $$ = BINARY(@$, $2, $1, $3); };
bound_product: bound_unary | bound_product multiplier unary { $$ = BINARY(@$, $2, $1, $3); };
bound_unary: plain_postfix | signed;

/* Expressions, loosest first */

expression:
  disjunction
| disjunction "?" expression ":" expression { $$ = NEW(@$, CONDITIONAL, .parts = {$1, $3, $5}); };

disjunction: conjunction | disjunction "or" conjunction { $$ = BINARY(@$, OPERATION_OR, $1, $3); };
conjunction: negation | conjunction "and" negation { $$ = BINARY(@$, OPERATION_AND, $1, $3); };

negation:
  comparison
| "not" negation { $$ = NEW(@$, UNARY, .operation = OPERATION_NOT, .parts = {$2}); };

comparison:
  range
| comparison comparator range      { $$ = NEW(@$, COMPARISON, .operation = $2, .parts = {$1, $3}); }
| comparison "in" collection       { $$ = NEW(@$, IN, .parts = {$1, $3}); }
| comparison "not" "in" collection { $$ = NEW(@$, NOT_IN, .parts = {$1, $4}); };

collection: range | "{" items "}" { $$ = NEW(@$, SET, .items = $2.first); };

range:
  sum
| sum range_kind sum { $$ = syntax_new(parser, @$, (Syntax){.kind = $2, .parts = {$1, $3}}); };

sum: product | sum adder product { $$ = BINARY(@$, $2, $1, $3); };
product: unary | product multiplier unary { $$ = BINARY(@$, $2, $1, $3); };
unary: postfix | signed;
signed: adder unary { $$ = NEW(@$, UNARY, .operation = $1, .parts = {$2}); };
postfix: plain_postfix | array_postfix;

plain_postfix:
  primary
| plain_postfix "." name           { $$ = NEW(@$, MEMBER, .parts = {$1}, .name = $3); }
| plain_postfix "[" expression "]" { $$ = NEW(@$, INDEX, .parts = {$1, $3}); }
| plain_postfix "(" items ")"      { $$ = NEW(@$, CALL, .parts = {$1}, .items = $3.first); };

array_postfix:
  "[" items "]"                    { $$ = NEW(@$, ARRAY, .items = $2.first); }
| array_postfix "." name           { $$ = NEW(@$, MEMBER, .parts = {$1}, .name = $3); }
| array_postfix "[" expression "]" { $$ = NEW(@$, INDEX, .parts = {$1, $3}); }
| array_postfix "(" items ")"      { $$ = NEW(@$, CALL, .parts = {$1}, .items = $3.first); };

primary:
  bare_name
| INTEGER            { $$ = NEW(@$, INTEGER, .name = {$1, @1.span}); }
| FLOAT              { $$ = NEW(@$, FLOAT, .name = {$1, @1.span}); }
| "true"             { $$ = BARE(@$, TRUE); }
| "false"            { $$ = BARE(@$, FALSE); }
| "self"             { $$ = BARE(@$, SELF); }
| "nobody"           { $$ = BARE(@$, NOBODY); }
| "(" expression ")" { $$ = NEW(@$, GROUP, .parts = {$2}); };

items: %empty { $$ = NO_ITEMS; } | item_list comma;
item_list:
  item               { $$ = syntax_append(NO_ITEMS, $1); }
| item_list "," item { $$ = syntax_append($1, $3); };
item: expression | STRING { $$ = NEW(@$, STRING, .name = {$1, @1.span}); };

range_kind: ".." { $$ = SYNTAX_RANGE; } | "..<" { $$ = SYNTAX_RANGE_BELOW; };
adder: "+" { $$ = OPERATION_ADD; } | "-" { $$ = OPERATION_SUBTRACT; };

multiplier:
  "*"   { $$ = OPERATION_MULTIPLY; }
| "/"   { $$ = OPERATION_DIVIDE; }
| "div" { $$ = OPERATION_FLOOR_DIVIDE; }
| "%"   { $$ = OPERATION_MODULO; };

comparator:
  "==" { $$ = OPERATION_EQUAL; }
| "!=" { $$ = OPERATION_NOT_EQUAL; }
| "<"  { $$ = OPERATION_LESS; }
| "<=" { $$ = OPERATION_LESS_EQUAL; }
| ">"  { $$ = OPERATION_GREATER; }
| ">=" { $$ = OPERATION_GREATER_EQUAL; };

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser)
{
    yysymbol_kind_t symbols[YYNTOKENS];
    const char *names[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    if (count < 0)
        return count;
    for (int index = 0; index < count; index++)
        names[index] = yysymbol_name(symbols[index]);
    syntax_error_note(parser, (Expected){names, (size_t)count});
    return 0;
}
