"""The lessons that come with the app. `addresses.LESSONS` lists them."""
