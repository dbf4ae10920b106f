#include "plan/queue.h"

/* Ties go to the state that was met first, and so to the action that is declared first. */
static bool goes_before(Reach first, Reach second)
{
    return reach_is_nearer(first, second) ||
           (!reach_is_nearer(second, first) && first.state < second.state);
}

GArray *queue_new(void)
{
    return g_array_new(false, false, sizeof(Reach));
}

void queue_push(GArray *queue, Reach reach)
{
    size_t place = queue->len;
    g_array_append_val(queue, reach);
    Reach *heap = &g_array_index(queue, Reach, 0);
    for (; place > 0 && goes_before(reach, heap[(place - 1) / 2]); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = reach;
}

Reach queue_pop(GArray *queue)
{
    Reach *heap = &g_array_index(queue, Reach, 0);
    Reach first = heap[0];
    size_t count = queue->len - 1;
    Reach last = heap[count];
    size_t place = 0;
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && goes_before(heap[child + 1], heap[child]);
        if (!goes_before(heap[child], last))
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    g_array_set_size(queue, (guint)count);
    return first;
}
