/* A circular list whose link is the first member of each element. */
#ifndef GATUN_CORE_LIST_H
#define GATUN_CORE_LIST_H

typedef struct list {
    struct list *previous;
    struct list *next;
} list;

static inline void list_init(list *head) {
    head->previous = head;
    head->next = head;
}

static inline void list_add(list *head, list *link) {
    link->previous = head;
    link->next = head->next;
    head->next->previous = link;
    head->next = link;
}

static inline void list_remove(list *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

#endif
