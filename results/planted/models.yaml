# Objects of the planted clips. The towel, button, tray, spatula and pan are those of robowm-human.
cube: {mass: 0.025, colour: [0.95, 0.75, 0.1], parts: [{shape: box, size: [0.03, 0.03, 0.03]}]}
brick: {mass: 0.04, colour: [0.8, 0.2, 0.15], parts: [{shape: box, size: [0.05, 0.028, 0.035]}]}
spool: {mass: 0.03, colour: [0.15, 0.6, 0.25], parts: [{shape: cylinder, radius: 0.018, height: 0.036}]}
bottle: {mass: 0.06, friction: 0.9, colour: [0.2, 0.35, 0.85], parts: [{shape: cylinder, radius: 0.019, height: 0.12}]}
carton: {mass: 0.05, friction: 0.9, colour: [0.85, 0.4, 0.6], parts: [{shape: box, size: [0.035, 0.035, 0.11]}]}
block: {mass: 0.2, colour: [0.9, 0.5, 0.1], parts: [{shape: box, size: [0.06, 0.06, 0.04]}]}
plate:
  mass: 0.3
  colour: [0.92, 0.92, 0.95]
  parts: [{shape: vessel, height: 0.012, radii: [0.055, 0.08], wall: 0.003, floor: 0.005}]
bin:
  mass: 0.4
  colour: [0.25, 0.5, 0.7]
  parts: [{shape: vessel, height: 0.07, radii: [0.055, 0.07], wall: 0.004, floor: 0.006}]
cabinet:
  mass: 0.5
  fixed: true
  colour: [0.75, 0.68, 0.65]
  parts: [{shape: crate, size: [0.18, 0.16, 0.075], wall: 0.006, open: -x}]
drawer:
  mass: 0.15
  colour: [0.3, 0.55, 0.6]
  slide: {axis: [1, 0, 0], range: [-0.16, 0], friction: 1.0}
  parts: [{shape: crate, at: [-0.004, 0, 0.007], size: [0.172, 0.144, 0.06], wall: 0.005}]
# Of iron: a pinch of the fin or the rim lifts one end, but not the whole. The hand track's gripper pinches harder.
robot_bar:
  mass: 1.3
  colour: &rust [0.7, 0.25, 0.2]
  parts: [&foot {shape: box, size: [0.14, 0.07, 0.02]}, {shape: box, at: [0, 0, 0.02], size: [0.14, 0.004, 0.035]}]
hand_bar:
  mass: 2.5
  colour: *rust
  parts: [*foot, {shape: box, at: [0, 0, 0.02], size: [0.14, 0.001, 0.035]}]
robot_pot: &pot
  mass: 1.15
  colour: [0.15, 0.3, 0.55]
  parts: [{shape: vessel, height: 0.07, radii: [0.06, 0.07], wall: 0.003, floor: 0.008}]
hand_pot: {<<: *pot, mass: 4}
