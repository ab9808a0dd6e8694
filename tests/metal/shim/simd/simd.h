/* The shader includes this, and uses nothing from it. */
