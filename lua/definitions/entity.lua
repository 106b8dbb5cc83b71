---@meta
-- Entities, for editors.

---@class Transform
---@field position? Vector
---@field rotation? Vector Yaw, pitch and roll.
---@field scale? Vector

---@class ModelComponent
---@field model? ModelSource
---@field file? string The same as `model`.
---@field pivot? Vector In the model's cells; the middle of its base by default.
---@field frame? integer From 0.
---@field fps? number
---@field loop? boolean True by default.
---@field solid? boolean Blocks characters; true by default.

---@class Entity
local Entity = {}

---entity(id) gives the object of an id.
---@class entity
---@overload fun(id: integer|Entity): Entity
entity = {}

---@param name? string
---@return integer id
function entity.spawn(name) end

---The oldest of that name.
---@param name string
---@return Entity?
function entity.find(name) end

---@param name? string
---@return Entity[]
function entity.all(name) end

---@param id integer|Entity
---@return boolean
function entity.exists(id) end

---@param id integer|Entity
function entity.destroy(id) end

---@class EntityHit: Hit
---@field entity Entity

---Tests the voxels of every entity's model.
---@param origin Vector
---@param direction Vector
---@param maxDistance? number
---@param ignore? Entity|integer
---@return EntityHit?
function entity.raycast(origin, direction, maxDistance, ignore) end

---@return integer
function Entity:id() end

---@return string?
function Entity:name() end

---@return boolean
function Entity:exists() end

---@param transform Transform
---@return Entity
---@overload fun(self: Entity, component: "Model", options: ModelComponent): Entity
---@overload fun(self: Entity, component: "Volume", options: VolumeComponent): Entity
function Entity:set(transform) end

---@return Transform
---@overload fun(self: Entity, component: "Model"): ModelComponent?
---@overload fun(self: Entity, component: "Automaton"): Automaton?
---@overload fun(self: Entity, component: "Volume"): VolumeComponent?
---@overload fun(self: Entity, component: "Body"): Body?
function Entity:get() end

---@param component "Model"
---@param options ModelComponent
---@return Entity
---@overload fun(self: Entity, component: "Automaton", options: Automaton|AutomatonComponent): Entity
---@overload fun(self: Entity, component: "Volume", options: VolumeComponent): Entity
---@overload fun(self: Entity, component: "Body", options?: BodyComponent): Entity
function Entity:add(component, options) end

---@param component "Model"|"Automaton"|"Volume"|"Body"
---@return Entity
function Entity:remove(component) end

---Whether the voxels of its model overlap a box.
---@param min Vector
---@param max Vector
---@return boolean
function Entity:overlaps(min, max) end

function Entity:destroy() end
