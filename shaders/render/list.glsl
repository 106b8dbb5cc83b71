// A list that one kernel fills and an indirect dispatch works through.
#ifndef KILN_LIST_GLSL
#define KILN_LIST_GLSL

layout(buffer_reference, scalar, buffer_reference_align = 4) restrict buffer List {
    work_list head;
    uint items[];
};

// Returns the place of the first of one or more new items. The dispatch covers at most `capacity` of them.
uint list_extend(List list, uint count, uint capacity) {
    uint first = atomicAdd(list.head.count, count);
    uint shift = list.head.row_shift, last_row = min(first + count, capacity) - 1 >> shift;
    if (last_row << shift >= first)
        atomicMax(list.head.rows, last_row + 1);
    return first;
}

void list_add(List list, uint item) {
    list.items[list_extend(list, 1, ~0u)] = item;
}

void list_empty(List list) {
    list.head.rows = list.head.count = 0;
}

// The item that this thread of the dispatch has, which may be past the end.
uint list_place() {
    return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * LIST_GROUP + gl_LocalInvocationIndex;
}

#endif
