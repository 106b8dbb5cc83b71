/// All of Kiln. Each header also stands alone.
#ifndef KILN_KILN_H
#define KILN_KILN_H

#include "kiln/automaton.h"
#include "kiln/base.h"
#include "kiln/capture.h"
#include "kiln/character.h"
#include "kiln/engine.h"
#include "kiln/entity.h"
#include "kiln/gradient.h"
#include "kiln/hud.h"
#include "kiln/image.h"
#include "kiln/input.h"
#include "kiln/material.h"
#include "kiln/model.h"
#include "kiln/music.h"
#include "kiln/osc.h"
#include "kiln/post.h"
#include "kiln/preset.h"
#include "kiln/query.h"
#include "kiln/render.h"
#include "kiln/rule.h"
#include "kiln/rule_search.h"
#include "kiln/save.h"
#include "kiln/show.h"
#include "kiln/sound.h"
#include "kiln/terrain.h"
#include "kiln/video.h"
#include "kiln/window.h"
#include "kiln/world.h"

#endif
