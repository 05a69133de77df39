#include "models/common/renderer.h"

const char *const renderer_names[RENDERER_COUNT + 1] = {"plain", "portable", "avx2"};

bool renderer_available(renderer_t renderer)
{
#ifdef __x86_64__
    if (renderer == RENDERER_AVX2)
        return __builtin_cpu_supports("avx2");
#endif
    return renderer == RENDERER_PLAIN || renderer == RENDERER_PORTABLE;
}

renderer_t renderer_best(void)
{
    return renderer_available(RENDERER_AVX2) ? RENDERER_AVX2 : RENDERER_PORTABLE;
}
