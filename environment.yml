# For conda, mamba or micromamba, in place of start.py. From the clone:
#   micromamba create -f environment.yml
#   micromamba run -n learning-at-the-table course lab
# tests/test_start.py keeps these pins equal to pyproject.toml's.
name: learning-at-the-table
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - anywidget=0.11.0
  - gymnasium=1.4.0
  - ipywidgets=8.1.9
  - joblib=1.6.0
  - jupyterlab=4.7.0
  - matplotlib-base=3.11.2
  - numba=0.68.1
  - numpy=2.4.6
  - pandas=3.1.2
  - pillow=13.0.0
  - pytorch-cpu=2.13.0
  - safetensors=0.8.0
  - scipy=1.17.1
  - tqdm=4.70.2
  - pip:
      - jansou==0.14.0
      - mss==10.2.0
      - opencv-python==5.1.0.95; sys_platform != 'linux'
      - opencv-python-headless==5.1.0.95; sys_platform == 'linux'
      - pettingzoo==1.28.0
      - PyAutoGUI==0.9.54
      - riichienv==0.4.11
      - --editable .
