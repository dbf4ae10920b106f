/* An XML document as elements with places, read as leniently as BehaviorTree.CPP reads one. */
#ifndef BTQC_TREE_XML_H
#define BTQC_TREE_XML_H

#include "base/diagnostics.h"

typedef struct XmlElement XmlElement;
struct XmlElement {
    const char *tag;
    const char *const *attributes; /* a name, its value, and so on; ends with a null */
    const char *text;              /* of an element with no children */
    Span span;                     /* of the tag's name */
    const XmlElement *first_child;
    const XmlElement *next;
    size_t child_count;
};

/* The root of the source of `diagnostics`; null, with an error there, if it is not well formed. */
const XmlElement *xml_read(Arena *arena, Diagnostics *diagnostics);

/* Null if it has none of that name. */
const char *xml_attribute(const XmlElement *element, const char *name);

#endif
