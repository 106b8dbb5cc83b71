#version 460
// Finds the faces and the neighbours of each patch that has rays, as the voxels now are, and lists its rays.
#include "cache/upkeep.glsl"

uint find_link(Spot spot, uvec2 pocket, int face) {
    spot.cell += 4 * face_direction(face);
    uvec2 air = ~opaque_group(spot.grid, spot.cell), entrance = stepped_out(pocket, face) & air;
    if (entrance == uvec2(0))
        return NO_PATCH;
    uvec2 hash = place_hash(place_of(spot, pocket_of(cell_bit(first_cell(entrance)), air)));
    return link_to(find_slot(hash), hash.x);
}

// The cells in front of the patch's faces. None if an edit or a move has ended the patch.
uvec2 survey(uint slot) {
    gpu_place place = Places(cache.places).at[slot];
    if (!is_in_scene(place))
        return uvec2(0);
    Spot spot = spot_at(place);
    uvec2 solid = opaque_group(spot.grid, spot.cell), pocket = pocket_of(cell_bit(spot.cell), ~solid);
    if (pocket == uvec2(0) || place_hash(place_of(spot, pocket)).x != Words(cache.keys).at[slot])
        return uvec2(0);
    [[dont_unroll]] for (int link = 0; link < 4; link++) Words(cache.links).at[4 * slot + link] =
        find_link(spot, pocket, link_face(spot.face, link));
    uvec2 behind = opaque_group(spot.grid, spot.cell - 4 * face_direction(spot.face));
    return pocket & (stepped(solid, spot.face) | stepped_out(behind, spot.face));
}

void main() {
    uint place = list_place();
    if (place >= List(cache.chosen).head.count)
        return;
    gpu_errand errand = Errands(cache.errands).at[place];
    uint slot = errand_slot(errand);
    uint first = Bins(cache.bins).at[errand.faces[0]].first;
    first = min(first + (errand.rays >> RAY_COUNT_BITS), cache.budget);
    uint count = min(errand_rays(errand), cache.budget - first);
    for (uint ray = first; ray < first + count; ray++)
        List(cache.rays).items[ray] = place;
    uvec2 faces = survey(slot);
    Errands(cache.errands).at[place] = gpu_errand(uint[2](faces.x, faces.y), errand.slot,
                                                  first << RAY_COUNT_BITS | (faces == uvec2(0) ? 0 : count));
}
