name: trainwell
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - ipykernel>=6.17.1
  - ipython>=7.34
  - ipywidgets>=7.7.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyter_client>=7.4.9
  - jupyterlab>=4.4
  - lazy-loader>=0.4
  - llvmlite>=0.44
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbconvert>=7.16
  - nbformat>=5.10
  - nbval>=0.11
  - numba>=0.61
  - numpy>=2.1
  - openpyxl>=3.1
  - packaging>=24
  - pandas>=2.2
  - papermill>=2.6
  - pillow>=11
  - psutil>=5.9
  - pygments>=2.18
  - scikit-learn>=1.9
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - traitlets>=5.7
  # For make test
  - jupytext>=1.17
  - mypy>=1.15
  - pytest>=8.3
  - pytest-xdist>=3.6
  - ruff>=0.11
  - pip
  - pip:
      # Missing from conda-forge, or too old there
      - chardet>=7.8
      - clevercsv>=0.8
      - koreanize-matplotlib>=0.1.1
      - python-calamine>=0.12
      - -e .
