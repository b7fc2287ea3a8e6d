<mujoco model="cartpole">
  <!-- Nothing touches anything, and an episode ends before the cart leaves the rail: no solver is needed.
       Damping is explicit, because without the solver MuJoCo Warp 3.12's implicit integrators ignore all forces. -->
  <option timestep="0.02" integrator="Euler">
    <flag contact="disable" constraint="disable" eulerdamp="disable"/>
  </option>
  <visual>
    <headlight active="0"/>
  </visual>
  <default>
    <geom contype="0" conaffinity="0"/>
  </default>
  <asset>
    <texture name="tiles" type="2d" builtin="checker" width="64" height="64" rgb1="0.36 0.45 0.52" rgb2="0.42 0.52 0.59"/>
    <material name="floor" texture="tiles" texrepeat="10 3"/>
  </asset>
  <worldbody>
    <light type="directional" pos="0 -3 4" dir="0.35 0.7 -0.65" diffuse="0.7 0.68 0.64" ambient="0.45 0.45 0.48"/>
    <camera name="camera" pos="0 -4.4 1.7" xyaxes="1 0 0 0 0.15 1" fovy="45"/>
    <geom name="floor" type="plane" size="10 3 0.1" material="floor"/>
    <geom name="rail" type="box" pos="0 0 0.5" size="1.7 0.03 0.035" rgba="0.85 0.86 0.88 1"/>
    <geom name="left_post" type="box" pos="-1.7 0 0.3" size="0.05 0.08 0.3" rgba="0.2 0.22 0.26 1"/>
    <geom name="right_post" type="box" pos="1.7 0 0.3" size="0.05 0.08 0.3" rgba="0.2 0.22 0.26 1"/>
    <body name="cart" pos="0 0 0.5">
      <joint name="slide" type="slide" axis="1 0 0" damping="0.1"/>
      <geom name="cart" type="box" size="0.26 0.12 0.13" mass="1" rgba="0.05 0.35 0.9 1"/>
      <body name="pole" pos="0 -0.2 0">
        <joint name="hinge" type="hinge" axis="0 1 0" damping="0.1"/>
        <geom name="pole" type="capsule" fromto="0 0 0 0 0 1.5" size="0.075" mass="0.2" rgba="1 0.4 0.05 1"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="slide" gear="20"/>
  </actuator>
</mujoco>
