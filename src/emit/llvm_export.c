/* The functions of the header, in LLVM: each takes its arguments as C passes them and calls its
 * routine. `decide_many` works on whole vectors of agents, and then one by one on those left. */
#include <string.h>

#include "emit/c_header.h"
#include "emit/llvm_code.h"

/* The result, then the parameters: void, bool, int, pointer or size. */
static const char *const SHAPES[] = {
    [SIGNATURE_TEST] = "bp",          [SIGNATURE_BUCKET] = "ip",    [SIGNATURE_DECIDE] = "ip",
    [SIGNATURE_DECIDE_MANY] = "vpsp", [SIGNATURE_TICK] = "ippp",    [SIGNATURE_ABORT] = "vpp",
    [SIGNATURE_UPDATE] = "vpi",       [SIGNATURE_RECALL] = "ip",    [SIGNATURE_CONSTANT] = "i",
    [SIGNATURE_LOOK_UP] = "ii",       [SIGNATURE_ACTION_OF] = "ii", [SIGNATURE_TEXT] = "pi",
    [SIGNATURE_ACTION_TEXT] = "pi"};

static LLVMTypeRef type_of_letter(const Generator *generator, char letter)
{
    if (letter == 'p' || letter == 's')
        return letter == 'p' ? generator->pointer : generator->size;
    if (letter == 'i')
        return generator->word;
    return llvm_type(generator, letter == 'b' ? TYPE_BOOL : TYPE_VOID);
}

static LLVMValueRef begin_export(const Generator *generator, const Export *export)
{
    const char *shape = SHAPES[export->signature];
    LLVMTypeRef parameters[3];
    unsigned count = 0;
    for (; shape[count + 1] != '\0'; count++)
        parameters[count] = type_of_letter(generator, shape[count + 1]);
    LLVMValueRef function = llvm_begin_function(
        generator, c_symbol(generator->arena, generator->interface, export->name),
        LLVMFunctionType(type_of_letter(generator, shape[0]), parameters, count, false));
    if (shape[0] == 'b')
        LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex,
                                llvm_attribute(generator, "zeroext"));
    if (generator->is_library)
        LLVMSetDLLStorageClass(function, LLVMDLLExportStorageClass);
    return function;
}

static LLVMTypeRef field_type(const Generator *generator, int32_t observation)
{
    return llvm_stored_type(generator, generator->interface->observations[observation].type);
}

static LLVMValueRef new_inputs(const Generator *generator)
{
    LLVMValueRef inputs = LLVMBuildAlloca(generator->builder, generator->inputs, "seen");
    return LLVMBuildBitCast(generator->builder, inputs, generator->pointer, "");
}

static void copy_field(const Generator *generator, LLVMValueRef from, LLVMValueRef inputs,
                       int32_t observation)
{
    LLVMBuildStore(generator->builder,
                   LLVMBuildLoad2(generator->builder, field_type(generator, observation), from, ""),
                   llvm_field_address(generator, inputs, observation));
}

static LLVMValueRef copy_of_inputs(const Generator *generator, const Routine *routine,
                                   LLVMValueRef inputs)
{
    LLVMValueRef seen = new_inputs(generator);
    for (int32_t i = 0; i < generator->interface->observation_count; i++) {
        if (routine_reads(routine, i))
            copy_field(generator, llvm_field_address(generator, inputs, i), seen, i);
    }
    return seen;
}

typedef struct {
    Generator *generator;
    LLVMValueRef columns[OBSERVATION_LIMIT];
    LLVMValueRef count, actions;
    LLVMValueRef next; /* the address of the index of the next agent */
    LLVMValueRef seen;
} Batch;

static void decide_one(const Batch *batch, const Routine *routine, LLVMValueRef index)
{
    Generator *generator = batch->generator;
    for (int32_t i = 0; i < generator->interface->observation_count; i++) {
        LLVMTypeRef type = field_type(generator, i);
        if (routine_reads(routine, i))
            copy_field(generator, llvm_address(generator, batch->columns[i], type, index, type),
                       batch->seen, i);
    }
    LLVMValueRef action =
        llvm_call(&(Frame){.generator = generator, .inputs = batch->seen}, routine, NULL);
    LLVMBuildStore(
        generator->builder, action,
        llvm_address(generator, batch->actions, generator->word, index, generator->word));
}

static void decide_vector(const Batch *batch, const Routine *routine, LLVMValueRef index)
{
    Generator *generator = batch->generator;
    LLVMValueRef columns[OBSERVATION_LIMIT];
    for (int32_t i = 0; i < generator->interface->observation_count; i++) {
        if (!routine_reads(routine, i))
            continue;
        LLVMTypeRef type = field_type(generator, i);
        LLVMTypeRef vector = LLVMVectorType(type, generator->lanes);
        columns[i] = LLVMBuildLoad2(generator->builder, vector,
                                    llvm_address(generator, batch->columns[i], type, index, vector),
                                    generator->interface->observations[i].name);
        LLVMSetAlignment(columns[i], type == generator->byte ? 1 : 4);
    }
    LLVMValueRef actions =
        llvm_call(&(Frame){.generator = generator, .columns = columns}, routine, NULL);
    LLVMValueRef address =
        llvm_address(generator, batch->actions, generator->word, index, LLVMTypeOf(actions));
    LLVMSetAlignment(LLVMBuildStore(generator->builder, actions, address), 4);
}

/* Decides for `step` agents at a time, while that many are left. */
static void write_loop(const Batch *batch, const Routine *routine, unsigned step)
{
    const Generator *generator = batch->generator;
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef stride = LLVMConstInt(generator->size, step, false);
    LLVMValueRef end =
        LLVMBuildAnd(builder, batch->count, LLVMBuildNeg(builder, stride, ""), "end");
    LLVMBasicBlockRef test = llvm_block(generator, "test");
    LLVMBasicBlockRef body = llvm_block(generator, step == 1 ? "one" : "vector");
    LLVMBasicBlockRef done = llvm_block(generator, "done");
    LLVMBuildBr(builder, test);
    LLVMPositionBuilderAtEnd(builder, test);
    LLVMValueRef index = LLVMBuildLoad2(builder, generator->size, batch->next, "index");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, index, end, ""), body, done);
    LLVMPositionBuilderAtEnd(builder, body);
    (step == 1 ? decide_one : decide_vector)(batch, routine, index);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, index, stride, ""), batch->next);
    LLVMBuildBr(builder, test);
    LLVMPositionBuilderAtEnd(builder, done);
}

static void write_decide_many(Generator *generator, const Export *export, LLVMValueRef function)
{
    LLVMBuilderRef builder = generator->builder;
    Batch batch = {.generator = generator,
                   .count = LLVMGetParam(function, 1),
                   .actions = LLVMGetParam(function, 2),
                   .next = LLVMBuildAlloca(builder, generator->size, "next"),
                   .seen = new_inputs(generator)};
    LLVMBuildStore(builder, LLVMConstNull(generator->size), batch.next);
    for (int32_t i = 0; i < generator->interface->observation_count; i++) {
        LLVMValueRef address =
            llvm_address(generator, LLVMGetParam(function, 0), generator->pointer,
                         llvm_int(generator, i), generator->pointer);
        batch.columns[i] = LLVMBuildLoad2(builder, generator->pointer, address, "");
    }
    if (export->wide != NULL && generator->lanes > 0)
        write_loop(&batch, export->wide, generator->lanes);
    write_loop(&batch, export->routine, 1);
    LLVMBuildRetVoid(builder);
}

/* The texts lie end to end and are found by offset, so that nothing needs relocating. */
static LLVMValueRef text_at(const Generator *generator, const Export *export, LLVMValueRef place)
{
    g_autoptr(GString) texts = g_string_new(NULL);
    int32_t *offsets = ARENA_ARRAY(generator->arena, int32_t, export->text_count);
    for (size_t i = 0; i < export->text_count; i++) {
        offsets[i] = (int32_t)texts->len;
        g_string_append_len(texts, export->texts[i], (gssize)strlen(export->texts[i]) + 1);
    }
    Table table = {.name = "offsets",
                   .type = TYPE_INT,
                   .values = offsets,
                   .count = export->text_count,
                   .high = INT32_MAX};
    LLVMValueRef address = llvm_address(generator, llvm_table(generator, &table), generator->word,
                                        place, generator->word);
    LLVMValueRef bytes = llvm_constant(
        generator, "texts",
        LLVMConstStringInContext(generator->context, texts->str, (unsigned)texts->len, true));
    return llvm_address(generator, bytes, generator->byte,
                        LLVMBuildLoad2(generator->builder, generator->word, address, ""),
                        generator->byte);
}

static void write_export(Generator *generator, const Export *export)
{
    LLVMValueRef function = begin_export(generator, export);
    if (export->signature == SIGNATURE_DECIDE_MANY) {
        write_decide_many(generator, export, function);
        return;
    }
    /* Memory or inputs come first, and a host or a number last. */
    LLVMValueRef first = LLVMGetFirstParam(function);
    LLVMValueRef last = LLVMGetLastParam(function);
    Frame frame = {.generator = generator, .memory = first, .inputs = first, .host = last};
    if (export->signature == SIGNATURE_TICK)
        frame.inputs = copy_of_inputs(generator, export->routine, LLVMGetParam(function, 1));
    LLVMValueRef result = llvm_call(&frame, export->routine, &last);
    if (export->routine->type == TYPE_VOID)
        LLVMBuildRetVoid(generator->builder);
    else
        LLVMBuildRet(generator->builder,
                     export->texts != NULL ? text_at(generator, export, result) : result);
}

void llvm_agent(Generator *generator, const ModuleAgent *agent)
{
    generator->interface = agent->interface;
    LLVMTypeRef fields[OBSERVATION_LIMIT];
    for (int32_t i = 0; i < agent->interface->observation_count; i++)
        fields[i] = field_type(generator, i);
    generator->inputs = LLVMStructTypeInContext(
        generator->context, fields, (unsigned)agent->interface->observation_count, false);
    size_t table_count = agent->table_count + agent->wide_table_count;
    generator->tables = ARENA_ARRAY(generator->arena, LLVMValueRef, table_count);
    for (size_t i = 0; i < table_count; i++)
        generator->tables[i] = llvm_table(generator, agent->tables[i]);
    generator->functions = ARENA_ARRAY(generator->arena, LLVMValueRef, agent->routine_count);
    for (size_t i = 0; i < agent->routine_count; i++)
        generator->functions[i] = llvm_routine(generator, agent->routines[i]);
    for (size_t i = 0; i < agent->export_count; i++)
        write_export(generator, &agent->exports[i]);
}
