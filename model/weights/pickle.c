#include "model/weights/pickle.h"

#include "base/array.h"

/* A state dict needs about 20 values for each tensor. */
enum {
    MAX_VALUES = 4000000
};

typedef struct {
    IqPickle *pickle;
    GPtrArray *stack;
    GArray *marks;
    GHashTable *memo;
    bool truncated;
} Machine;

static void value_free(void *data)
{
    IqPickleValue *value = data;
    g_free(value->text);
    g_ptr_array_unref(value->items);
    g_free(value);
}

IqPickle iq_pickle_open(GBytes *bytes)
{
    return (IqPickle){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0,
                      g_ptr_array_new_with_free_func(value_free)};
}

void iq_pickle_clear(IqPickle *pickle)
{
    g_ptr_array_unref(pickle->values);
}

const guint8 *iq_pickle_take(IqPickle *pickle, size_t size)
{
    if (size > pickle->size - pickle->position)
        return NULL;
    pickle->position += size;
    return pickle->data + pickle->position - size;
}

const IqPickleValue *iq_pickle_item(const IqPickleValue *value, int index, IqPickleKind kind)
{
    const IqPickleValue *item =
        value && index < iq_len(value->items) ? value->items->pdata[index] : NULL;
    return item && item->kind == kind ? item : NULL;
}

/* Little-endian. Bytes after the eighth are skipped. */
static guint64 read_unsigned(Machine *machine, size_t size)
{
    const guint8 *bytes = iq_pickle_take(machine->pickle, size);
    machine->truncated |= !bytes;
    guint64 value = 0;
    for (size_t i = 0; bytes && i < MIN(size, sizeof value); i++)
        value |= (guint64)bytes[i] << (8 * i);
    return value;
}

static char *read_text(Machine *machine, size_t size)
{
    const guint8 *bytes = iq_pickle_take(machine->pickle, size);
    machine->truncated |= !bytes;
    return bytes ? g_utf8_make_valid((const char *)bytes, (gssize)size) : g_strdup("");
}

static char *read_line(Machine *machine)
{
    const IqPickle *pickle = machine->pickle;
    const guint8 *start = pickle->data + pickle->position;
    const guint8 *end = memchr(start, '\n', pickle->size - pickle->position);
    return g_strchomp(read_text(machine, end ? (size_t)(end - start) + 1 : G_MAXSIZE));
}

static bool push(Machine *machine, IqPickleKind kind, gint64 number, char *text)
{
    IqPickleValue *value = g_new(IqPickleValue, 1);
    *value = (IqPickleValue){kind, number, text, g_ptr_array_new()};
    g_ptr_array_add(machine->pickle->values, value);
    g_ptr_array_add(machine->stack, value);
    return machine->pickle->values->len <= MAX_VALUES;
}

/* The value `depth` below the top, or NULL. */
static IqPickleValue *peek(const Machine *machine, int depth)
{
    int index = iq_len(machine->stack) - 1 - depth;
    return depth >= 0 && index >= 0 ? machine->stack->pdata[index] : NULL;
}

/* The number of values above the last mark, which is removed; negative without one. */
static int pop_mark(Machine *machine)
{
    if (machine->marks->len == 0)
        return -1;
    int mark = iq_ints(machine->marks)[machine->marks->len - 1];
    g_array_set_size(machine->marks, machine->marks->len - 1);
    return iq_len(machine->stack) - mark;
}

/* Moves the top `count` values into the one below them. */
static bool fill(Machine *machine, int count)
{
    IqPickleValue *container = peek(machine, count);
    if (!container)
        return false;
    for (int depth = count - 1; depth >= 0; depth--)
        g_ptr_array_add(container->items, peek(machine, depth));
    g_ptr_array_set_size(machine->stack, iq_len(machine->stack) - count);
    return true;
}

static bool make_tuple(Machine *machine, int count)
{
    int first = iq_len(machine->stack) - count;
    if (count < 0 || first < 0 || !push(machine, IQ_PICKLE_LIST, 0, NULL))
        return false;
    g_ptr_array_insert(machine->stack, first,
                       g_ptr_array_steal_index(machine->stack, machine->stack->len - 1));
    return fill(machine, count);
}

/* Replaces the top `count` values with one that has the items of the topmost. */
static bool wrap(Machine *machine, int count, IqPickleKind kind, const char *text)
{
    const IqPickleValue *arguments = peek(machine, 0);
    if (!peek(machine, count - 1))
        return false;
    g_ptr_array_set_size(machine->stack, iq_len(machine->stack) - count);
    if (!push(machine, kind, 0, g_strdup(text)))
        return false;
    IqPickleValue *value = peek(machine, 0);
    if (kind != IQ_PICKLE_DICT) {
        g_ptr_array_unref(value->items);
        value->items = g_ptr_array_ref(arguments->items);
    }
    return true;
}

static bool reduce(Machine *machine)
{
    const IqPickleValue *callee = peek(machine, 1);
    if (!callee || callee->kind != IQ_PICKLE_GLOBAL)
        return false;
    bool is_dict = g_str_equal(callee->text, "collections.OrderedDict");
    return wrap(machine, 2, is_dict ? IQ_PICKLE_DICT : IQ_PICKLE_CALL, callee->text);
}

static bool push_global(Machine *machine)
{
    g_autofree char *module = read_line(machine);
    g_autofree char *name = read_line(machine);
    return push(machine, IQ_PICKLE_GLOBAL, 0, g_strconcat(module, ".", name, NULL));
}

static bool remember(Machine *machine, size_t key_size)
{
    void *key = GSIZE_TO_POINTER(read_unsigned(machine, key_size));
    g_hash_table_insert(machine->memo, key, peek(machine, 0));
    return true;
}

static bool recall(Machine *machine, size_t key_size)
{
    void *key = GSIZE_TO_POINTER(read_unsigned(machine, key_size));
    void *value = g_hash_table_lookup(machine->memo, key);
    g_ptr_array_add(machine->stack, value);
    return value != NULL;
}

static bool push_number(Machine *machine, size_t size)
{
    return push(machine, size <= sizeof(gint64) ? IQ_PICKLE_INT : IQ_PICKLE_OTHER,
                (gint64)read_unsigned(machine, size), NULL);
}

static bool push_string(Machine *machine, size_t length_size)
{
    return push(machine, IQ_PICKLE_STRING, 0,
                read_text(machine, read_unsigned(machine, length_size)));
}

/* The comments give the opcodes' names in Python's pickletools. */
static bool execute(Machine *machine, int opcode)
{
    switch (opcode) {
    case 0x80: /* PROTO */
        return read_unsigned(machine, 1) <= 2;
    case 'N': /* NONE */
        return push(machine, IQ_PICKLE_OTHER, 0, NULL);
    case 0x88: /* NEWTRUE */
    case 0x89: /* NEWFALSE */
        return push(machine, IQ_PICKLE_INT, opcode == 0x88, NULL);
    case 'K': /* BININT1 */
        return push_number(machine, 1);
    case 'M': /* BININT2 */
        return push_number(machine, 2);
    case 'J': /* BININT */
        return push(machine, IQ_PICKLE_INT, (gint32)read_unsigned(machine, 4), NULL);
    case 0x8a: /* LONG1 */
        return push_number(machine, read_unsigned(machine, 1));
    case 'U': /* SHORT_BINSTRING */
        return push_string(machine, 1);
    case 'T': /* BINSTRING */
    case 'X': /* BINUNICODE */
        return push_string(machine, 4);
    case 'c': /* GLOBAL */
        return push_global(machine);
    case '(': /* MARK */
        iq_ints_push(machine->marks, iq_len(machine->stack));
        return true;
    case ')': /* EMPTY_TUPLE */
    case ']': /* EMPTY_LIST */
        return make_tuple(machine, 0);
    case 0x85: /* TUPLE1 */
    case 0x86:
    case 0x87:
        return make_tuple(machine, opcode - 0x84);
    case 't': /* TUPLE */
        return make_tuple(machine, pop_mark(machine));
    case '}': /* EMPTY_DICT */
        return push(machine, IQ_PICKLE_DICT, 0, NULL);
    case 'a': /* APPEND */
        return fill(machine, 1);
    case 's': /* SETITEM */
        return fill(machine, 2);
    case 'e': /* APPENDS */
    case 'u': /* SETITEMS */
        return fill(machine, pop_mark(machine));
    case 'q': /* BINPUT */
    case 'r': /* LONG_BINPUT */
        return remember(machine, opcode == 'q' ? 1 : 4);
    case 'h': /* BINGET */
    case 'j': /* LONG_BINGET */
        return recall(machine, opcode == 'h' ? 1 : 4);
    case 'R': /* REDUCE */
        return reduce(machine);
    case 'Q': /* BINPERSID */
        return wrap(machine, 1, IQ_PICKLE_PERSISTENT, NULL);
    case 'b': /* BUILD: an object's attributes are of no use to us */
        return peek(machine, 1) &&
               g_ptr_array_remove_index(machine->stack, machine->stack->len - 1);
    default:
        return false;
    }
}

const IqPickleValue *iq_pickle_read(IqPickle *pickle, GError **error)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_autoptr(GArray) marks = iq_ints_new();
    g_autoptr(GHashTable) memo = g_hash_table_new(NULL, NULL);
    Machine machine = {pickle, stack, marks, memo, false};
    size_t start;
    int opcode;
    do {
        start = pickle->position;
        opcode = (int)read_unsigned(&machine, 1);
        if (opcode == '.' && stack->len == 1)
            return stack->pdata[0];
    } while (execute(&machine, opcode) && !machine.truncated);
    if (machine.truncated)
        iq_fail_input(error, "the file is truncated");
    else
        iq_fail_input(error, "not a PyTorch state dict: pickle opcode 0x%02x at byte %zu", opcode,
                      start);
    return NULL;
}
