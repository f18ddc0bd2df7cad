// 64-bit atomics are optional in Vulkan, and these examples cannot do without them.
#if !HAS_ATOMIC64
#error "this device has no 64-bit atomics (shaderBufferInt64Atomics): choose another with --device"
#endif
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
