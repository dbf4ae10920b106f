/* Routines and tables in LLVM. A pure routine with no branch is worked in wherever it is called,
 * which is quicker than LLVM's inliner and lets the same routine serve vectors. */
#include <string.h>

#include "emit/llvm_code.h"

LLVMBasicBlockRef llvm_block(const Generator *generator, const char *name)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(generator->builder));
    return LLVMAppendBasicBlockInContext(generator->context, function, name);
}

static void set_property(const Generator *generator, LLVMValueRef function, const char *name,
                         const char *value)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(generator->context, name,
                                                      (unsigned)strlen(name), value,
                                                      (unsigned)strlen(value)));
}

LLVMValueRef llvm_begin_function(const Generator *generator, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMAddFunction(generator->module, name, type);
    set_property(generator, function, "no-builtins", "");
    set_property(generator, function, "target-cpu", generator->target->cpu);
    if (*generator->target->features != '\0')
        set_property(generator, function, "target-features", generator->target->features);
    LLVMPositionBuilderAtEnd(generator->builder,
                             LLVMAppendBasicBlockInContext(generator->context, function, "entry"));
    return function;
}

/* A dot keeps it apart from every name of C. */
static const char *private_name(const Generator *generator, const char *name)
{
    return arena_printf(generator->arena, "%s.%s", generator->interface->name, name);
}

LLVMValueRef llvm_constant(const Generator *generator, const char *name, LLVMValueRef value)
{
    LLVMValueRef global =
        LLVMAddGlobal(generator->module, LLVMTypeOf(value), private_name(generator, name));
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

LLVMValueRef llvm_table(const Generator *generator, const Table *table)
{
    bool is_float = table->type == TYPE_FLOAT;
    unsigned bits = table_bits(table);
    LLVMTypeRef type = is_float ? llvm_type(generator, TYPE_FLOAT)
                                : LLVMIntTypeInContext(generator->context, bits);
    g_autofree LLVMValueRef *entries = g_new(LLVMValueRef, table->count);
    for (size_t i = 0; i < table->count; i++) {
        BtqValue value = {table->values[i]};
        entries[i] = is_float ? LLVMConstReal(type, value.real)
                              : LLVMConstInt(type, (unsigned long long)value.integer, true);
    }
    return llvm_constant(generator, table->name,
                         LLVMConstArray(type, entries, (unsigned)table->count));
}

static bool is_worked_in(const Routine *routine)
{
    return (routine->uses & ~(unsigned)USES_INPUTS) == 0;
}

static LLVMValueRef work_in(const Frame *caller, const Routine *routine,
                            const LLVMValueRef *arguments)
{
    Frame frame = *caller;
    frame.is_worked_in = true;
    frame.locals = ARENA_ARRAY(frame.generator->arena, LLVMValueRef, routine->local_count);
    for (int32_t i = 0; i < routine->parameter_count; i++)
        frame.locals[i] = arguments[i];
    for (const Step *step = routine->body.first; step != NULL; step = step->next) {
        if (step->kind == STEP_RETURN)
            return llvm_term(&frame, step->term);
        if (step->kind == STEP_SET_LOCAL)
            frame.locals[step->local->place] = llvm_term(&frame, step->term);
    }
    return NULL;
}

/* What a routine takes before its own parameters. */
static const Use CONTEXTS[] = {USES_MEMORY, USES_INPUTS, USES_HOST};
enum { CONTEXT_COUNT = G_N_ELEMENTS(CONTEXTS) };

LLVMValueRef llvm_call(const Frame *frame, const Routine *routine, const LLVMValueRef *arguments)
{
    if (is_worked_in(routine))
        return work_in(frame, routine, arguments);
    const Generator *generator = frame->generator;
    const LLVMValueRef contexts[] = {frame->memory, frame->inputs, frame->host};
    LLVMValueRef *values =
        ARENA_ARRAY(generator->arena, LLVMValueRef, CONTEXT_COUNT + routine->parameter_count);
    unsigned count = 0;
    for (int i = 0; i < CONTEXT_COUNT; i++) {
        if ((routine->uses & CONTEXTS[i]) != 0)
            values[count++] = contexts[i];
    }
    for (int32_t i = 0; i < routine->parameter_count; i++)
        values[count++] = arguments[i];
    LLVMValueRef function = generator->functions[routine->place];
    return LLVMBuildCall2(generator->builder, LLVMGlobalGetValueType(function), function, values,
                          count, "");
}

static void write_steps(const Frame *frame, const Routine *routine, const Steps *steps);

static void write_store(const Frame *frame, const Routine *routine, const Step *step)
{
    const Generator *generator = frame->generator;
    LLVMBuilderRef builder = generator->builder;
    const Slot *slot = step->slot;
    LLVMValueRef value = llvm_term(frame, step->term);
    LLVMValueRef address = llvm_word_address(frame, slot);
    if (slot->bits < 32) {
        LLVMValueRef others =
            LLVMBuildAnd(builder, LLVMBuildLoad2(builder, generator->word, address, ""),
                         llvm_int(generator, (int32_t) ~(slot_mask(slot) << slot->shift)), "");
        value = LLVMBuildOr(
            builder, others,
            LLVMBuildShl(builder, value, llvm_int(generator, (int32_t)slot->shift), ""), "");
    }
    LLVMSetVolatile(LLVMBuildStore(builder, value, address), routine->only_clears);
}

static void write_halt(const Frame *frame, const Step *step)
{
    const Generator *generator = frame->generator;
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef function = llvm_host_field(frame, HOST_HALT);
    LLVMBasicBlockRef call = llvm_block(generator, "halt");
    LLVMBasicBlockRef after = llvm_block(generator, "halted");
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, function, ""), call, after);
    LLVMPositionBuilderAtEnd(builder, call);
    llvm_call_host(frame, HOST_HALT, function, llvm_term(frame, step->term));
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

static void write_block(const Frame *frame, const Routine *routine, const Steps *steps,
                        LLVMBasicBlockRef start, LLVMBasicBlockRef next)
{
    LLVMBuilderRef builder = frame->generator->builder;
    LLVMPositionBuilderAtEnd(builder, start);
    write_steps(frame, routine, steps);
    if (!steps->is_closed)
        LLVMBuildBr(builder, next);
}

/* Goes on in `block`, having put it after all that is written so far. */
static void continue_in(const Generator *generator, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef last = LLVMGetLastBasicBlock(LLVMGetBasicBlockParent(block));
    if (last != block)
        LLVMMoveBasicBlockAfter(block, last);
    LLVMPositionBuilderAtEnd(generator->builder, block);
}

static void write_if(const Frame *frame, const Routine *routine, const Step *step)
{
    const Generator *generator = frame->generator;
    LLVMBasicBlockRef yes = llvm_block(generator, "yes");
    LLVMBasicBlockRef after = llvm_block(generator, "after");
    LLVMBasicBlockRef no = step->otherwise.first != NULL ? llvm_block(generator, "no") : after;
    LLVMBuildCondBr(generator->builder, llvm_term(frame, step->term), yes, no);
    write_block(frame, routine, &step->body, yes, after);
    if (no != after)
        write_block(frame, routine, &step->otherwise, no, after);
    continue_in(generator, after);
}

static void write_repeated(const Frame *frame, const Routine *routine, const Step *step)
{
    const Generator *generator = frame->generator;
    LLVMBasicBlockRef start = llvm_block(generator, "start");
    Frame inner = *frame;
    inner.exit = llvm_block(generator, "done");
    LLVMBuildBr(generator->builder, start);
    write_block(&inner, routine, &step->body, start, step->kind == STEP_LOOP ? start : inner.exit);
    continue_in(generator, inner.exit);
}

static void write_steps(const Frame *frame, const Routine *routine, const Steps *steps)
{
    LLVMBuilderRef builder = frame->generator->builder;
    for (const Step *step = steps->first; step != NULL; step = step->next) {
        switch (step->kind) {
        case STEP_SET_LOCAL:
            LLVMBuildStore(builder, llvm_term(frame, step->term),
                           frame->locals[step->local->place]);
            break;
        case STEP_SET_SLOT:
            write_store(frame, routine, step);
            break;
        case STEP_DO:
            llvm_term(frame, step->term);
            break;
        case STEP_HALT:
            write_halt(frame, step);
            break;
        case STEP_IF:
            write_if(frame, routine, step);
            break;
        case STEP_ONCE:
        case STEP_LOOP:
            write_repeated(frame, routine, step);
            break;
        case STEP_BREAK:
            LLVMBuildBr(builder, frame->exit);
            break;
        case STEP_RETURN:
            LLVMBuildRet(builder, llvm_term(frame, step->term));
            break;
        case STEP_COMMENT:
            break;
        }
    }
    if (steps->is_closed && LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(builder)) == NULL)
        LLVMBuildUnreachable(builder);
}

static LLVMTypeRef routine_type(const Generator *generator, const Routine *routine)
{
    LLVMTypeRef *types =
        ARENA_ARRAY(generator->arena, LLVMTypeRef, CONTEXT_COUNT + routine->parameter_count);
    unsigned count = 0;
    for (int i = 0; i < CONTEXT_COUNT; i++) {
        if ((routine->uses & CONTEXTS[i]) != 0)
            types[count++] = generator->pointer;
    }
    for (const Local *local = routine->locals;
         local != NULL && local->place < routine->parameter_count; local = local->next)
        types[count++] = llvm_type(generator, local->type);
    return LLVMFunctionType(llvm_type(generator, routine->type), types, count, false);
}

LLVMValueRef llvm_routine(Generator *generator, const Routine *routine)
{
    if (is_worked_in(routine))
        return NULL;
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef function = llvm_begin_function(generator, private_name(generator, routine->name),
                                                routine_type(generator, routine));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (routine->is_kept_apart || routine->only_clears)
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                llvm_attribute(generator, "noinline"));
    Frame frame = {.generator = generator,
                   .locals = ARENA_ARRAY(generator->arena, LLVMValueRef, routine->local_count)};
    LLVMValueRef *contexts[] = {&frame.memory, &frame.inputs, &frame.host};
    unsigned count = 0;
    for (int i = 0; i < CONTEXT_COUNT; i++) {
        if ((routine->uses & CONTEXTS[i]) != 0)
            *contexts[i] = LLVMGetParam(function, count++);
    }
    for (const Local *local = routine->locals; local != NULL; local = local->next) {
        LLVMValueRef address =
            LLVMBuildAlloca(builder, llvm_type(generator, local->type), local->name);
        frame.locals[local->place] = address;
        if (local->place < routine->parameter_count)
            LLVMBuildStore(builder, LLVMGetParam(function, count++), address);
    }
    write_steps(&frame, routine, &routine->body);
    if (!routine->body.is_closed)
        LLVMBuildRetVoid(builder);
    return function;
}
