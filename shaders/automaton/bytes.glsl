#extension GL_EXT_shader_8bit_storage : require

BUFFER(Bytes, uint8_t, 1);
READONLY_BUFFER(ReadBytes, uint8_t, 1);
// For values below 128, which compilers then have no need to mask.
READONLY_BUFFER(SmallBytes, int8_t, 1);
