/* Values as files hold them. */
#include "cpu/cpu.h"

#include <math.h>
#include <string.h>

enum {
    MOST_COPIED = 1 << 16
};

#define READ(type, place)                                                                          \
    ({                                                                                             \
        type value_;                                                                               \
        memcpy(&value_, place, sizeof value_);                                                     \
        value_;                                                                                    \
    })

static float from_bits(uint32_t bits)
{
    return READ(float, &bits);
}

/* Moved into place, its bits are a float 2^112 times too small, subnormal or not. */
static float from_half(uint16_t half)
{
    uint32_t rest = half & 0x7FFF;
    float size = rest < 0x7C00 ? from_bits(rest << 13) * 0x1p112F : rest == 0x7C00 ? INFINITY : NAN;
    return half == rest ? size : -size;
}

static float from_bfloat(uint16_t bits)
{
    return from_bits((uint32_t)bits << 16);
}

/* The compiler vectorises the usual case, where values lie side by side. */
#define READ_ROW(type, convert)                                                                    \
    do {                                                                                           \
        const char *first = (const char *)stored->data + row * stored->row_stride * sizeof(type);  \
        if (step == 1)                                                                             \
            for (size_t i = 0; i < count; i++)                                                     \
                values[i] = convert(READ(type, first + i * sizeof(type))) * scale;                 \
        else                                                                                       \
            for (size_t i = 0; i < count; i++)                                                     \
                values[i] = convert(READ(type, first + i * step * sizeof(type))) * scale;          \
    } while (0)

void cpu_read_row(const AtStored *stored, int row, float *restrict values)
{
    size_t count = stored->columns, step = stored->column_stride;
    float scale =
        stored->scales ? READ(float, (const char *)stored->scales + row * sizeof(float)) : 1;
    switch (stored->type) {
    case AT_FLOAT32:
        READ_ROW(float, (float));
        break;
    case AT_FLOAT16:
        READ_ROW(uint16_t, from_half);
        break;
    case AT_BFLOAT16:
        READ_ROW(uint16_t, from_bfloat);
        break;
    case AT_FLOAT64:
        READ_ROW(double, (float));
        break;
    case AT_INT8:
        READ_ROW(int8_t, (float));
        break;
    default:
        memset(values, 0, count * sizeof *values);
        at_fail(false, "weights cannot be integers of more than eight bits");
    }
}

Tensor ate_values(Scope *scope, const AtStored *stored)
{
    Tensor tensor;
    bool stays = stored->rank == 2 && (int64_t)stored->rows * stored->columns > MOST_COPIED;
    CpuValue *value = cpu_new(scope,
                              (CpuValue){.kind = stays ? CPU_TABLE : CPU_FLOATS,
                                         .rank = stored->rank,
                                         .rows = stored->rows,
                                         .columns = stored->columns,
                                         .table = *stored},
                              &tensor);
    for (int row = 0; value && !stays && row < value->rows; row++)
        cpu_read_row(stored, row, cpu_row(value, row));
    return tensor;
}
