/* Sets of actions. Up to 64 actions make one word, and the loops here fold away. */
#ifndef BTQ_ACTIONS_H
#define BTQ_ACTIONS_H

BTQ_INLINE void btq_actions_put(BtqActions *actions, int32_t action, bool is_in)
{
    actions->words[BTQ_ACTION_WORDS == 1 ? 0 : action / 64] |= (uint64_t)is_in << (action & 63);
}

BTQ_INLINE bool btq_actions_has(BtqActions actions, int32_t action)
{
    return actions.words[BTQ_ACTION_WORDS == 1 ? 0 : action / 64] >> (action & 63) & 1;
}

BTQ_INLINE int32_t btq_actions_first(BtqActions actions)
{
    for (int32_t word = 0; word < BTQ_ACTION_WORDS; word++) {
        if (actions.words[word] != 0)
            return word * 64 + __builtin_ctzll(actions.words[word]);
    }
    return BTQ_NO_ACTION;
}

/* One of them, evenly, by 32 random bits. */
BTQ_INLINE int32_t btq_actions_pick(BtqActions actions, uint32_t bits)
{
    uint64_t first_word = actions.words[0];
    bool is_full = BTQ_ACTION_WORDS == 1 && first_word == UINT64_MAX >> (-BTQ_MOST_ACTIONS & 63);
    if (is_full)
        return (int32_t)((uint64_t)bits * BTQ_MOST_ACTIONS >> 32);
    uint8_t members[BTQ_MOST_ACTIONS];
    uint64_t count = 0;
#pragma GCC unroll 8
    for (int32_t action = 0; action < BTQ_MOST_ACTIONS; action++) {
        members[count] = (uint8_t)action;
        count += btq_actions_has(actions, action);
    }
    return count == 0 ? BTQ_NO_ACTION : members[bits * count >> 32];
}

#endif
