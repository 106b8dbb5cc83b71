#include "support/vox_builder.h"

#include "base/array.h"

enum {
    MAIN_CHILDREN_AT = 16,
    HEADER_SIZE = 20
};

void build_bytes(vox_builder *file, const void *bytes, size_t size) {
    assert_ok(array_reserve(&file->bytes, &file->capacity, file->size + size, 1));
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

void build_int(vox_builder *file, int32_t value) {
    build_bytes(file, &value, sizeof value);
}

void build_begin(vox_builder *file, const char *id) {
    if (file->size == 0)
        build_bytes(file, "VOX \x96\0\0\0MAIN\0\0\0\0\0\0\0\0", HEADER_SIZE);
    build_bytes(file, id, 4);
    build_int(file, 0);
    build_int(file, 0);
    file->open_chunk = file->size;
}

void build_end(vox_builder *file) {
    memcpy(file->bytes + file->open_chunk - 8, &(uint32_t){file->size - file->open_chunk}, 4);
    memcpy(file->bytes + MAIN_CHILDREN_AT, &(uint32_t){file->size - HEADER_SIZE}, 4);
}

static int count_of(char wanted, const char *text, size_t length) {
    int count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == wanted;
    return count;
}

void build_dictionary(vox_builder *file, const char *pairs) {
    int count = count_of('=', pairs, strcspn(pairs, "|"));
    build_int(file, count);
    for (int i = 0; i < 2 * count; i++) {
        size_t length = strcspn(pairs, "=,|");
        build_int(file, (int32_t)length);
        build_bytes(file, pairs, length);
        pairs += length + 1;
    }
}

void build_model(vox_builder *file, kiln_ivec3 size, const uint8_t *voxels, int count) {
    build_begin(file, "SIZE");
    build_bytes(file, &size, sizeof size);
    build_end(file);
    build_begin(file, "XYZI");
    build_int(file, count);
    build_bytes(file, voxels, 4 * (size_t)count);
    build_end(file);
}

void build_dot(vox_builder *file, uint8_t color) {
    build_model(file, (kiln_ivec3){1, 1, 1}, (uint8_t[]){0, 0, 0, color}, 1);
}

static void begin_node(vox_builder *file, const char *kind, int id, const char *attributes) {
    build_begin(file, kind);
    build_int(file, id);
    build_dictionary(file, attributes);
}

void build_transform(vox_builder *file, int id, const char *attributes, int child, int layer,
                     const char *keys) {
    begin_node(file, "nTRN", id, attributes);
    int count = 1 + count_of('|', keys, strlen(keys));
    build_bytes(file, (int32_t[]){child, -1, layer, count}, 16);
    for (int i = 0; i < count; i++) {
        build_dictionary(file, keys);
        keys += strcspn(keys, "|") + 1;
    }
    build_end(file);
}

void build_group(vox_builder *file, int id, int first, int count, int step) {
    begin_node(file, "nGRP", id, "");
    build_int(file, count);
    for (int i = 0; i < count; i++)
        build_int(file, first + i * step);
    build_end(file);
}

void build_shape(vox_builder *file, int id, int model) {
    begin_node(file, "nSHP", id, "");
    build_bytes(file, (int32_t[]){1, model, 0}, 12);
    build_end(file);
}

void build_material(vox_builder *file, int color, const char *properties) {
    begin_node(file, "MATL", color, properties);
    build_end(file);
}

kiln_status load_vox_bytes(const void *bytes, size_t size, kiln_model **model) {
    static const char *path;
    path = path ? path : scratch_path("Tüv camp.VOX");
    // A new file is quicker than a truncated one, which some file systems flush.
    remove(path);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return kiln_model_load(path, model);
}

kiln_status build_load(vox_builder *file, kiln_model **model) {
    kiln_status status = load_vox_bytes(file->bytes, file->size, model);
    free(file->bytes);
    *file = (vox_builder){0};
    return status;
}

kiln_cell cell_in_file_axes(const kiln_model *model, int x, int y, int z) {
    kiln_ivec3 origin = kiln_model_describe(model).origin;
    return kiln_model_get(model, (kiln_ivec3){origin.x + x, origin.y + z, origin.z - 1 - y});
}
