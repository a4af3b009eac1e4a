/* Prints the kernels that this processor gets, and a digest of each case's results with them. */
#include "tch/backend.h"
#include "tch/engine.h"
#include "tests/cpu/cases.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef ENGINE_ALONE
const AtBackend *at_libtorch(void)
{
    abort();
}

const AtBackend *at_libtorch_if_loaded(void)
{
    return NULL;
}
#endif

int main(void)
{
    puts(ate_kernels());
    for (const Case *which = cases; which->name; which++) {
        uint32_t digest = 0;
        for (uint32_t seed = 0; seed < CASE_SEEDS; seed++) {
            size_t count;
            float *values = case_run(which, seed, AT_ENGINE, &count);
            if (!values) {
                fprintf(stderr, "%s: %s\n", which->name, at_take_error());
                return EXIT_FAILURE;
            }
            for (size_t i = 0; i < count * sizeof(float); i++)
                digest = (digest ^ ((const uint8_t *)values)[i]) * 16777619;
            free(values);
        }
        printf("%s: %08x\n", which->name, digest);
    }
    return EXIT_SUCCESS;
}
