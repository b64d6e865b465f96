- insert:
    - id: squad
      name: dsh-squad
