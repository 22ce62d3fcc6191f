from shapdash.cli import main

raise SystemExit(main())
