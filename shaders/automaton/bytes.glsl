#extension GL_EXT_shader_8bit_storage : require

BUFFER(Bytes, uint8_t, 1);
READONLY_BUFFER(ReadBytes, uint8_t, 1);
