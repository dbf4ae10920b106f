/* Shared by the two halves of importing BehaviorTree.CPP XML: the documents, and the nodes. */
#ifndef BTQC_TREE_IMPORT_XML_H
#define BTQC_TREE_IMPORT_XML_H

#include "tree/import_draft.h"
#include "tree/xml.h"

/* A <BehaviorTree>. */
typedef struct {
    const char *id;
    const XmlElement *element;
    const Source *source;
    const Span *inclusion; /* the <include> in the first file that it came through, if any */
    DraftAgent *agent;     /* these two are null until it is known whose it is */
    Tree *tree;
    bool is_being_read;
    bool is_named; /* by another tree */
    bool reads_blackboard;
} XmlTree;

typedef struct {
    Draft *draft;
    GPtrArray *trees;
    GHashTable *trees_by_id;
    GHashTable *models; /* "Action", "Condition" and so on, by ID */
    GHashTable *warned; /* the warnings given, each only once */
    XmlTree *current;
    int32_t depth;
} XmlImport;

/* Where to show something of the tree that is being read. */
Span xml_place(const XmlImport *import, const XmlElement *element);

/* Names the file and line as well, if they are of an included file. */
void xml_report(XmlImport *import, Severity severity, const XmlElement *element, const char *format,
                ...) G_GNUC_PRINTF(4, 5);

/* Reads it, if that has not been done. One that is no agent's yet becomes this agent's. */
void xml_import_tree(XmlImport *import, XmlTree *tree, DraftAgent *agent);

/* The one child of a <BehaviorTree>. */
const Node *xml_import_root(XmlImport *import, const XmlElement *element);

/* What kind of node it is: its ID in the explicit form, as in <Action ID="Eat"/>, or else its tag.
 */
const char *xml_node_name(const XmlElement *element);

#endif
