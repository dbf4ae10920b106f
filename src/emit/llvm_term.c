/* Terms as LLVM values, for one agent or for a vector of them. A term cannot fail, so all of it is
 * worked out with no branch; the code generator puts branches back where they pay. */
#include <string.h>

#include "emit/llvm_code.h"

LLVMTypeRef llvm_type(const Generator *generator, TypeKind type)
{
    switch (type) {
    case TYPE_VOID:
        return LLVMVoidTypeInContext(generator->context);
    case TYPE_BOOL:
        return LLVMInt1TypeInContext(generator->context);
    case TYPE_FLOAT:
        return LLVMFloatTypeInContext(generator->context);
    default:
        return generator->word;
    }
}

LLVMTypeRef llvm_stored_type(const Generator *generator, TypeKind type)
{
    return type == TYPE_BOOL ? generator->byte : llvm_type(generator, type);
}

LLVMValueRef llvm_int(const Generator *generator, int32_t value)
{
    return LLVMConstInt(generator->word, (uint32_t)value, false);
}

LLVMAttributeRef llvm_attribute(const Generator *generator, const char *name)
{
    return LLVMCreateEnumAttribute(generator->context,
                                   LLVMGetEnumAttributeKindForName(name, strlen(name)), 0);
}

static LLVMValueRef pointer_to(const Generator *generator, LLVMValueRef address, LLVMTypeRef type)
{
    return LLVMBuildBitCast(generator->builder, address, LLVMPointerType(type, 0), "");
}

LLVMValueRef llvm_address(const Generator *generator, LLVMValueRef base, LLVMTypeRef element,
                          LLVMValueRef index, LLVMTypeRef as)
{
    LLVMValueRef first = pointer_to(generator, base, element);
    return pointer_to(generator,
                      LLVMBuildInBoundsGEP2(generator->builder, element, first, &index, 1, ""), as);
}

LLVMValueRef llvm_field_address(const Generator *generator, LLVMValueRef inputs,
                                int32_t observation)
{
    return LLVMBuildStructGEP2(generator->builder, generator->inputs,
                               pointer_to(generator, inputs, generator->inputs),
                               (unsigned)observation, "");
}

LLVMValueRef llvm_word_address(const Frame *frame, const Slot *slot)
{
    const Generator *generator = frame->generator;
    return llvm_address(generator, frame->memory, generator->word,
                        llvm_int(generator, (int32_t)slot->word), generator->word);
}

LLVMValueRef llvm_host_field(const Frame *frame, HostField field)
{
    const Generator *generator = frame->generator;
    LLVMValueRef address = llvm_address(generator, frame->host, generator->pointer,
                                        llvm_int(generator, (int32_t)field), generator->pointer);
    return LLVMBuildLoad2(generator->builder, generator->pointer, address, "");
}

LLVMValueRef llvm_call_host(const Frame *frame, HostField field, LLVMValueRef function,
                            LLVMValueRef action)
{
    const Generator *generator = frame->generator;
    LLVMTypeRef parameters[] = {generator->pointer, generator->word};
    LLVMTypeRef type = LLVMFunctionType(
        llvm_type(generator, field == HOST_RUN ? TYPE_INT : TYPE_VOID), parameters, 2, false);
    LLVMValueRef arguments[] = {llvm_host_field(frame, HOST_USER), action};
    return LLVMBuildCall2(generator->builder, type, pointer_to(generator, function, type),
                          arguments, 2, "");
}

static LLVMTypeRef widened(const Frame *frame, LLVMTypeRef type)
{
    return frame->columns == NULL ? type : LLVMVectorType(type, frame->generator->lanes);
}

/* The same constant in every lane. */
static LLVMValueRef spread(const Frame *frame, LLVMValueRef constant)
{
    if (frame->columns == NULL)
        return constant;
    unsigned lanes = frame->generator->lanes;
    LLVMValueRef *copies = ARENA_ARRAY(frame->generator->arena, LLVMValueRef, lanes);
    for (unsigned i = 0; i < lanes; i++)
        copies[i] = constant;
    return LLVMConstVector(copies, lanes);
}

static LLVMValueRef int_value(const Frame *frame, int32_t value)
{
    return spread(frame, llvm_int(frame->generator, value));
}

static LLVMValueRef constant_value(const Frame *frame, const Term *term)
{
    LLVMTypeRef type = llvm_type(frame->generator, term->type);
    return spread(frame, term->type == TYPE_FLOAT
                             ? LLVMConstReal(type, term->value.real)
                             : LLVMConstInt(type, (uint32_t)term->value.integer, false));
}

static LLVMValueRef input_value(const Frame *frame, const Term *term)
{
    const Generator *generator = frame->generator;
    LLVMValueRef value =
        frame->columns != NULL
            ? frame->columns[term->number]
            : LLVMBuildLoad2(generator->builder, llvm_stored_type(generator, term->type),
                             llvm_field_address(generator, frame->inputs, term->number),
                             generator->interface->observations[term->number].name);
    return term->type == TYPE_BOOL ? LLVMBuildIsNotNull(generator->builder, value, "") : value;
}

static LLVMValueRef slot_value(const Frame *frame, const Slot *slot)
{
    const Generator *generator = frame->generator;
    LLVMValueRef word = LLVMBuildLoad2(generator->builder, generator->word,
                                       llvm_word_address(frame, slot), slot->name);
    if (slot->bits == 32)
        return word;
    word = LLVMBuildLShr(generator->builder, word, int_value(frame, (int32_t)slot->shift), "");
    return LLVMBuildAnd(generator->builder, word, int_value(frame, (int32_t)slot_mask(slot)), "");
}

static LLVMValueRef table_entry(const Generator *generator, const Table *table, LLVMValueRef index)
{
    LLVMValueRef data = generator->tables[table->place];
    LLVMTypeRef element = LLVMGetElementType(LLVMGlobalGetValueType(data));
    /* Apart, a constant offset becomes part of the address. */
    if (LLVMGetInstructionOpcode(index) == LLVMAdd &&
        LLVMIsAConstantInt(LLVMGetOperand(index, 1)) != NULL) {
        data = llvm_address(generator, data, element, LLVMGetOperand(index, 1), element);
        index = LLVMGetOperand(index, 0);
    }
    LLVMValueRef entry = LLVMBuildLoad2(generator->builder, element,
                                        llvm_address(generator, data, element, index, element), "");
    return LLVMBuildSExtOrBitCast(generator->builder, entry, llvm_type(generator, table->type), "");
}

static LLVMValueRef table_value(const Frame *frame, const Term *term, LLVMValueRef index)
{
    const Generator *generator = frame->generator;
    if (frame->columns == NULL)
        return table_entry(generator, term->table, index);
    LLVMValueRef entries = LLVMGetUndef(widened(frame, llvm_type(generator, term->type)));
    for (unsigned i = 0; i < generator->lanes; i++) {
        LLVMValueRef lane = llvm_int(generator, (int32_t)i);
        LLVMValueRef entry = table_entry(
            generator, term->table, LLVMBuildExtractElement(generator->builder, index, lane, ""));
        entries = LLVMBuildInsertElement(generator->builder, entries, entry, lane, "");
    }
    return entries;
}

static LLVMValueRef range_test(const Frame *frame, const Term *term, LLVMValueRef value)
{
    LLVMBuilderRef builder = frame->generator->builder;
    if (term->low == term->high)
        return LLVMBuildICmp(builder, LLVMIntEQ, value, int_value(frame, term->low), "");
    if (term->low == INT32_MIN)
        return LLVMBuildICmp(builder, LLVMIntSLT, value, int_value(frame, term->high + 1), "");
    if (term->high == INT32_MAX)
        return LLVMBuildICmp(builder, LLVMIntSGT, value, int_value(frame, term->low - 1), "");
    LLVMValueRef offset = LLVMBuildSub(builder, value, int_value(frame, term->low), "");
    return LLVMBuildICmp(builder, LLVMIntULE, offset,
                         int_value(frame, (int32_t)((uint32_t)term->high - (uint32_t)term->low)),
                         "");
}

static LLVMValueRef intrinsic(const Frame *frame, const char *name, LLVMValueRef value)
{
    const Generator *generator = frame->generator;
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        generator->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(generator->builder, LLVMGlobalGetValueType(function), function, &value, 1,
                          "");
}

/* Spelled out, because llvm.floor is a library call on a processor without SSE4. Adding and taking
 * away 2^52 rounds to a whole number. */
static LLVMValueRef floor_quotient(const Frame *frame, LLVMValueRef left, LLVMValueRef right)
{
    LLVMBuilderRef builder = frame->generator->builder;
    LLVMTypeRef one = LLVMDoubleTypeInContext(frame->generator->context);
    LLVMTypeRef wide = widened(frame, one);
    LLVMValueRef zero = LLVMConstNull(wide);
    LLVMValueRef whole = spread(frame, LLVMConstReal(one, 0x1p52));
    LLVMValueRef quotient = LLVMBuildFDiv(builder, LLVMBuildFPExt(builder, left, wide, ""),
                                          LLVMBuildFPExt(builder, right, wide, ""), "");
    LLVMValueRef shift =
        LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOLT, quotient, zero, ""),
                        spread(frame, LLVMConstReal(one, -0x1p52)), whole, "");
    LLVMValueRef near =
        LLVMBuildFSub(builder, LLVMBuildFAdd(builder, quotient, shift, ""), shift, "");
    LLVMValueRef excess =
        LLVMBuildUIToFP(builder, LLVMBuildFCmp(builder, LLVMRealOGT, near, quotient, ""), wide, "");
    LLVMValueRef is_small =
        LLVMBuildFCmp(builder, LLVMRealOLT, intrinsic(frame, "llvm.fabs", quotient), whole, "");
    LLVMValueRef result =
        LLVMBuildSelect(builder, is_small, LLVMBuildFSub(builder, near, excess, ""), quotient, "");
    return LLVMBuildFPTrunc(builder, result, LLVMTypeOf(left), "");
}

static LLVMValueRef binary_value(const Frame *frame, const Term *term, LLVMValueRef left,
                                 LLVMValueRef right)
{
    static const LLVMIntPredicate of_ints[] = {LLVMIntEQ, LLVMIntSLT, LLVMIntSLE};
    static const LLVMRealPredicate of_floats[] = {LLVMRealOEQ, LLVMRealOLT, LLVMRealOLE};
    /* For ints or bools, and for floats. */
    static const LLVMOpcode opcodes[][2] = {[TERM_AND] = {LLVMAnd},
                                            [TERM_OR] = {LLVMOr},
                                            [TERM_ADD] = {LLVMAdd, LLVMFAdd},
                                            [TERM_SUBTRACT] = {LLVMSub, LLVMFSub},
                                            [TERM_MULTIPLY] = {LLVMMul, LLVMFMul},
                                            [TERM_DIVIDE] = {LLVMSDiv, LLVMFDiv},
                                            [TERM_BIT_AND] = {LLVMAnd},
                                            [TERM_BIT_XOR] = {LLVMXor},
                                            [TERM_SHIFT_RIGHT] = {LLVMLShr}};
    LLVMBuilderRef builder = frame->generator->builder;
    bool is_float = term->operands[0]->type == TYPE_FLOAT;
    /* Knowing that an index cannot wrap, LLVM folds the sum into an address. */
    if (term->kind == TERM_ADD && !is_float && !term->may_wrap)
        return LLVMBuildNSWAdd(builder, left, right, "");
    if (term->kind == TERM_FLOOR_DIVIDE)
        return floor_quotient(frame, left, right);
    if (term->kind < TERM_EQUAL || term->kind > TERM_LESS_EQUAL)
        return LLVMBuildBinOp(builder, opcodes[term->kind][is_float], left, right, "");
    return is_float ? LLVMBuildFCmp(builder, of_floats[term->kind - TERM_EQUAL], left, right, "")
                    : LLVMBuildICmp(builder, of_ints[term->kind - TERM_EQUAL], left, right, "");
}

static LLVMValueRef compound_value(const Frame *frame, const Term *term, LLVMValueRef *operands)
{
    LLVMBuilderRef builder = frame->generator->builder;
    LLVMTypeRef type = widened(
        frame, llvm_type(frame->generator, term->type == TYPE_VOID ? TYPE_INT : term->type));
    switch (term->kind) {
    case TERM_TABLE:
        return table_value(frame, term, operands[0]);
    case TERM_CALL:
        return llvm_call(frame, term->routine, operands);
    case TERM_RUN:
        return llvm_call_host(frame, HOST_RUN, llvm_host_field(frame, HOST_RUN), operands[0]);
    case TERM_WITHIN:
        return range_test(frame, term, operands[0]);
    case TERM_NOT:
        return LLVMBuildNot(builder, operands[0], "");
    case TERM_CHOOSE:
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case TERM_SQUARE_ROOT:
        return intrinsic(frame, "llvm.sqrt", operands[0]);
    case TERM_TO_FLOAT:
        return LLVMBuildSIToFP(builder, operands[0], type, "");
    case TERM_TO_INT:
        return term->operands[0]->type == TYPE_BOOL
                   ? LLVMBuildZExt(builder, operands[0], type, "")
                   : LLVMBuildFPToSI(builder, operands[0], type, "");
    default:
        for (int32_t i = 1; i < term->operand_count; i++)
            operands[0] = binary_value(frame, term, operands[0], operands[i]);
        return operands[0];
    }
}

/* The least and the greatest edge of an `or` of ranges of one input, if it is one. */
static bool find_set_span(const Term *set, int64_t *low, int64_t *high)
{
    for (int32_t i = 0; i < set->operand_count; i++) {
        const Term *range = set->operands[i];
        if (range->kind != TERM_WITHIN || range->operands[0]->kind != TERM_INPUT ||
            range->operands[0]->number != set->operands[0]->operands[0]->number)
            return false;
        *low = MIN(*low, range->low != INT32_MIN ? (int64_t)range->low - 1 : range->high);
        *high = MAX(*high, range->high != INT32_MAX ? (int64_t)range->high + 1 : range->low);
    }
    return true;
}

/* A scattered set as one test of a bit, where LLVM would make a branch for each range. Null for any
 * other term. */
static LLVMValueRef set_test(const Frame *frame, const Term *set)
{
    int64_t low = INT32_MAX;
    int64_t high = INT32_MIN;
    if (set->kind != TERM_OR || (frame->columns != NULL && set->operand_count < 4) ||
        !find_set_span(set, &low, &high) || high < low || high - low > 31)
        return NULL;
    uint32_t members = 0;
    for (int32_t i = 0; i < set->operand_count; i++) {
        for (int64_t value = MAX(set->operands[i]->low, low);
             value <= MIN(set->operands[i]->high, high); value++)
            members |= UINT32_C(1) << (value - low);
    }
    LLVMBuilderRef builder = frame->generator->builder;
    LLVMValueRef value = input_value(frame, set->operands[0]->operands[0]);
    LLVMValueRef least = int_value(frame, (int32_t)low);
    LLVMValueRef greatest = int_value(frame, (int32_t)high);
    value = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntSGT, value, least, ""), value,
                            least, "");
    value = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntSLT, value, greatest, ""), value,
                            greatest, "");
    LLVMValueRef bits = LLVMBuildLShr(builder, int_value(frame, (int32_t)members),
                                      LLVMBuildSub(builder, value, least, ""), "");
    return LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, bits, int_value(frame, 1), ""), "");
}

LLVMValueRef llvm_term(const Frame *frame, const Term *term)
{
    const Generator *generator = frame->generator;
    LLVMValueRef is_member = set_test(frame, term);
    if (is_member != NULL)
        return is_member;
    switch (term->kind) {
    case TERM_CONSTANT:
        return constant_value(frame, term);
    case TERM_INPUT:
        return input_value(frame, term);
    case TERM_SLOT:
        return slot_value(frame, term->slot);
    case TERM_LOCAL: {
        LLVMValueRef local = frame->locals[term->local->place];
        return frame->is_worked_in ? local
                                   : LLVMBuildLoad2(generator->builder,
                                                    llvm_type(generator, term->type), local, "");
    }
    default: {
        LLVMValueRef *operands = ARENA_ARRAY(generator->arena, LLVMValueRef, term->operand_count);
        for (int32_t i = 0; i < term->operand_count; i++)
            operands[i] = llvm_term(frame, term->operands[i]);
        return compound_value(frame, term, operands);
    }
    }
}
