from trainwell.course.cli import main

raise SystemExit(main())
