/// A character controller: an upright box that walks, jumps, climbs small ledges and swims.
#ifndef KILN_CHARACTER_H
#define KILN_CHARACTER_H

#include "kiln/query.h"

/// Whether something other than the world, such as a door, overlaps `box`.
typedef bool kiln_obstacle_fn(void *user, kiln_aabb box);

/// A plain value. Start from kiln_character_default(), and change any field between steps.
typedef struct kiln_character {
    kiln_vec3 feet; ///< The middle of the box's underside.
    kiln_vec3 velocity;

    double width, height; ///< Each from 1/16 to 16 m; 0.5 and 1.75 by default.
    double eye_height;    ///< 1.625 m.
    double step_height;   ///< The tallest ledge that needs no jump: 0.5 m.
    double jump_height;   ///< 1.125 m.
    double gravity;       ///< 20 m/s², which feels better under a player's hands than 9.8.
    double acceleration;  ///< On the ground: 60 m/s². A quarter of it in the air or in a liquid.

    kiln_obstacle_fn *obstacle; ///< May be NULL.
    void *obstacle_user;

    bool on_ground;   ///< This and what follows are results of the latest step.
    bool swimming;    ///< Too deep in a liquid to walk.
    double submerged; ///< The part of the height that is in a liquid, 0 to 1.
    double eye_lag;   ///< How far the eye has yet to rise after a ledge; negative on the way down.
} kiln_character;

typedef struct kiln_character_input {
    kiln_vec3 velocity; ///< The wanted velocity, in the world's axes. Its y counts only while swimming.
    bool jump;          ///< Jumps from the ground, and swims upwards.
} kiln_character_input;

KILN_API kiln_character kiln_character_default(kiln_vec3 feet);

/// Fails as a step would for a field that is out of range.
KILN_API kiln_status kiln_character_check(const kiln_character *character);

/// Advances by `seconds`, of which 10 count at most. Speeds are held to 400 m/s on each axis, and nothing is
/// passed through at any of them. A character that starts inside something moves to free space nearby, or
/// else rises. `input` may be NULL. A failure leaves the character as it was.
KILN_API kiln_status kiln_character_step(kiln_world *world, kiln_character *character,
                                         const kiln_character_input *input, double seconds);

/// Where to put a camera: it glides over ledges that the feet take at once.
KILN_API kiln_vec3 kiln_character_eye(const kiln_character *character);

KILN_API kiln_aabb kiln_character_box(const kiln_character *character);

#endif
