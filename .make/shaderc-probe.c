// Succeeds if the shaderc that it was linked with can compile and optimise a shader.
#include <shaderc/shaderc.h>

int main(void)
{
    static const char source[] = "#version 460\nvoid main() {}\n";
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    shaderc_compilation_result_t result = shaderc_compile_into_spv(
        compiler, source, sizeof source - 1, shaderc_compute_shader, "probe", "main", options);
    const bool compiled = result && shaderc_result_get_length(result) > 0;
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return compiled ? 0 : 1;
}
